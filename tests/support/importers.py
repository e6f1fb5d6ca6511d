"""Small models of how Canvas and Moodle take a sheet, from their published rules.

Each returns what it would change, by id, and fails where the system would.
"""

import csv
import io
import re


def canvas_import(data, assignments):
    header, *rows = csv.reader(io.StringIO(data.decode()))
    assert len(header) >= 4 and "Student" in header[0] and header[1] == "ID"
    if "SIS User ID" in header:
        assert header[header.index("SIS User ID") + 1] == "SIS Login ID"
    first = header.index("Section") + 1
    ids = [re.fullmatch(r".* \((\d+)\)", it)[1] for it in header[first:]]
    assert set(ids) <= set(assignments), "it would offer a new assignment"
    changes = {}
    for row in rows:
        if "Points Possible" not in row[0]:
            for assignment, cell in zip(ids, row[first:] + [""] * len(ids)):
                assert cell, "a blank cell erases a grade"
                changes[row[1], assignment] = float(cell)
    return changes


def moodle_import(data, words, most):
    """`words` are the identifier's word, and the four headers that Moodle reads."""
    word, identifier, grade, modified, feedback = words
    text = data.decode("utf-8-sig")
    assert '\\"' not in text, "PHP would take this for an escape"
    header, *rows = csv.reader(io.StringIO(text))
    assert header[0] != feedback
    changes = {}
    for row in rows:
        assert len(row) == len(header)
        cells = dict(zip(header, row))
        points = float(cells[grade])
        assert 0 <= points <= most
        number = int(cells[identifier][len(word) :])
        changes[number] = points, cells[modified], cells.get(feedback)
    return changes
