"""The parts of grade_class.py. The folders are in the order that the data goes.

    options.py     the command line, turned into plain values
    assignment/    the boards, and how a program gets one and answers
    submissions/   who handed in what, unpacked and ready to run
    runs/          a submission and a board go in, and one mark comes out
    gradebook/     the folder of marks: each student's record, and the credits
    reports/       scores, sheets, letters and uploads

These serve several of the stages above:

    sandbox/       confines and limits each run
    courses/       the formats of Canvas, Moodle and Gradescope
    clutter.py     tells people's own files from junk
    sheets.py      reads and writes CSV files

The `__init__.py` in each folder lists its modules.
"""
