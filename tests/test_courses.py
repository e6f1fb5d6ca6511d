"""From a course system's download to its upload."""

import json
import os
import zipfile

from tests.support.classroom import LONGER, RIGHT, VAGUE, GradingCase, zipped
from tests.support.importers import canvas_import, moodle_import

CANVAS = {
    "leeann_11_501_tile_game-2.py": "import helper; print(open(helper.NAME).read())",
    "leeann_11_502_helper-1.py": "NAME = 'level-1.txt'",
    "leeann_11_503_level-1.txt": "1 L 1 L",
    "leeann_LATE_12_504_hw_1_2_final.py": LONGER,
    "123_13_505_work.zip": zipped(
        {"work/src.zip": zipped({"main.py": RIGHT}), "__MACOSX/._a.py": ""}
    ),
    "roe_14_text.html": "<p>It is on my laptop</p>",
    "doe_15_506_work.zip": "PK, and no more",
    "poe_16_507_a.py": RIGHT,
    "poe_16_508_b.py": RIGHT,
    "excused_17_509_a.py": RIGHT,
    "dropped_18_510_a.py": RIGHT,
}
GRADEBOOK = """\ufeffStudent;ID;SIS User ID;SIS Login ID;Section;Notes;Essay (7);Tiles (8);Current Score
;;;;;;Manual Posting;;
    Points Possible;;;;;;10,00;15,00;(read only)
Lee, Ann;12;007;al2;A;;9,00;;90
Lee, Ann;11;008;al1;A;;;3,00;20
=cmd;13;;;A;;;;
Roe, R;14;;;A;;;12,00;
Excused, E;17;;;A;;;EX;
Absent, A;19;;;A;;;7,50;
"""

MOODLE = {
    "Ann Lee_7_assignsubmission_file/src/tile_game.py": RIGHT,
    "Ann Lee_7_assignsubmission_onlinetext/onlinetext.html": "Here it is",
    "Ann Lee_8_assignsubmission_file_/solver.py": LONGER,
    "Zo\xeb Roe_9_assignsubmission_file_a.py": r"""exit('<b>\\"')""",
    "Vi Gue_10_assignsubmission_file/a.py": VAGUE,
}
ENGLISH = (
    "Participant ",
    "Identifier",
    "Grade",
    "Last modified (grade)",
    "Feedback comments",
)
GERMAN = (
    "Teilnehmer/in",
    "ID",
    "Bewertung",
    "Zuletzt ge\xe4ndert (Bewertung)",
    "Feedback als Kommentar",
)
DATE = "Monday, 5 October 2026, 9:00 AM"


def worksheet(words, people, most="20.00"):
    word, identifier, grade, modified, feedback = words
    submitted = modified.split("(")[0] + "(x)"
    rows = [
        [
            identifier,
            "Name",
            "Status",
            "Team",
            grade,
            "Max",
            "Open",
            submitted,
            "Text",
            modified,
            feedback,
        ]
    ]
    for number, (name, group) in people.items():
        essay = "line\n" * 30_000
        rows.append(
            [
                f"{word}{number}",
                name,
                "-",
                group,
                "",
                most,
                "Y",
                "-",
                essay,
                DATE,
                "old",
            ]
        )
    return "\ufeff" + "".join('"' + '","'.join(row) + '"\r\n' for row in rows)


class DownloadTest(GradingCase):
    def test_canvas_as_a_zip_and_as_a_folder(self):
        self.hand_in({f"submissions/{name}": it for name, it in CANVAS.items()})
        for source in self.write("class.zip", zipped(CANVAS)), "class":
            self.assertEqual(
                self.grade(source=source),
                {
                    **dict.fromkeys(
                        ["leeann_11", "123_13", "excused_17", "dropped_18"],
                        (100, 0),
                    ),
                    **dict.fromkeys(["roe_14", "doe_15", "poe_16"], (0, 1)),
                    "leeann_12": (50, 0),
                },
            )
        causes = self.column("review", "cause")
        for name, words in (
            ("roe_14", "only text"),
            ("doe_15", "unpacked"),
            ("poe_16", "a.py, b.py"),
        ):
            self.assertIn(words, causes[name])

    def test_nothing_is_unpacked_outside(self):
        outside = (self.folder / "escaped").as_posix()
        names = outside, "../" * 12 + outside, "..\\..\\escaped"
        inner = zipped({"tile_game.py": RIGHT, **dict.fromkeys(names, "x")})
        source = self.write(
            "class.zip", zipped({"ann.zip": inner, "../bob.py": RIGHT})
        )
        self.assertEqual(
            self.grade(source=source), {"ann": (100, 0), "bob": (100, 0)}
        )
        self.assertEqual(
            sorted(os.listdir(self.folder)), ["boards", "class.zip", "marks"]
        )

    def test_a_zip_past_the_limits(self):
        self.hand_in(
            {"many.zip": zipped(dict.fromkeys(map(str, range(2001)), ""))}
        )
        with zipfile.ZipFile(self.folder / "class/big.zip", "w") as archive:
            archive.writestr("tile_game.py", RIGHT)
            archive.filelist[0].file_size = 2001 * 2**20  # As it will declare.
        self.assertEqual(self.grade(), {"big": (0, 1), "many": (0, 1)})
        causes = {
            "big": "it has over 100 MB",
            "many": "it has over 2,000 files",
        }
        self.assertEqual(self.column("review", "cause"), causes)
        self.assert_refused(self.attempt(source="class/big.zip"), "2,000 MB")
        self.assert_refused(
            self.attempt(source=self.write("a.zip", "PK")), "a.zip"
        )


class UploadTest(GradingCase):
    def upload(self, files, sheet, *options):
        self.write("sheet.csv", sheet)
        self.grade(
            "--sheet",
            "sheet.csv",
            *options,
            source=self.write("class.zip", zipped(files)),
        )
        return (self.folder / "marks/upload.csv").read_bytes()

    def test_canvas(self):
        data = self.upload(CANVAS, GRADEBOOK, "--column", "Tiles")
        changes = {("11", "8"): 15, ("12", "8"): 7.5, ("13", "8"): 15}
        self.assertEqual(canvas_import(data, ["7", "8"]), changes)
        self.assertNotIn(b'"=cmd', data)
        for words in (
            "14 (awaits review)",
            "17 (excused)",
            "19 (no submission)",
            "dropped_18 (no row",
        ):
            self.assertIn(words, self.out)

        self.write("marks/review.csv", "student,board,credit\nroe_14,a.txt,.2")
        sheet = "LastName,FirstName,ID,SIS Login ID,Section,Tiles (8)\n"
        sheet += '    Points Possible,,,,,"1,000.00"\nRoe,R,14,r,A,\n'
        self.assertEqual(
            canvas_import(self.upload(CANVAS, sheet, "--rejudge"), ["8"]),
            {("14", "8"): 200},
        )
        self.grade("--rejudge", source="class.zip")
        self.assertFalse((self.folder / "marks/upload.csv").exists())

    def test_moodle_in_english_and_in_german(self):
        names = {
            7: "Ann Lee",
            8: "Ann Lee",
            9: "Zoe Roe",
            10: "Vi Gue",
            11: "No One",
        }
        people = {number: (name, "") for number, name in names.items()}
        for words, most in (ENGLISH, "20.00"), (GERMAN, "20,00"):
            changes = moodle_import(
                self.upload(MOODLE, worksheet(words, people, most)), words, 20
            )
            points = {number: it[:2] for number, it in changes.items()}
            self.assertEqual(
                points, {7: (20, DATE), 8: (10, DATE), 9: (0, DATE)}
            )
            self.assertEqual(changes[7][2], "Shortest on 1 of 1.")
            self.assertIn("&lt;b&gt;&#92;", changes[9][2])
            self.assertRegex(
                self.out,
                r"Vi Gue \(awaits review\)\n.*No One \(no submission\)",
            )

    def test_a_groups_number_is_no_participants(self):
        files = {
            "Team A_7_assignsubmission_file/a.py": RIGHT,
            "Team B_1_assignsubmission_file/a.py": LONGER,
            "Elsewhere_9_assignsubmission_file/a.py": RIGHT,
        }
        people = {
            1: ("Al", "Team A"),
            2: ("Bo", "Team A"),
            7: ("Cy", "Team B"),
            9: ("Di", "Team C"),
        }
        changes = moodle_import(
            self.upload(files, worksheet(ENGLISH, people)), ENGLISH, 20
        )
        self.assertEqual(
            {number: it[0] for number, it in changes.items()},
            {1: 20, 2: 20, 7: 10},
        )

    def test_a_sheet_that_will_not_do_is_refused_before_any_run(self):
        self.hand_in({"ann.py": RIGHT})
        for sheet, cause in [
            (GRADEBOOK, "Essay (7), Tiles (8)"),
            ("name,grade\nann,1", "neither"),
            (worksheet(ENGLISH, {1: ("Al", "")}, "Fail, Pass"), "scale"),
            ("Zo\xeb".encode("cp1252"), "UTF-8"),
        ]:
            self.assert_refused(
                self.attempt("--sheet", self.write("sheet.csv", sheet)), cause
            )
        self.assertFalse((self.folder / "marks").exists())

    def test_gradescope(self):
        self.write("boards/b.txt", ".1")
        self.hand_in({"tile_game.py": "import helper", "helper.py": RIGHT})
        self.grade("--gradescope", "results/results.json")
        results = json.loads((self.folder / "results/results.json").read_text())
        tests = [
            (it["name"], it["score"], it["max_score"])
            for it in results["tests"]
        ]
        self.assertEqual(tests, [("a.txt", 1, 1), ("b.txt", 0, 1)])
        self.assertIn("not legal", results["tests"][1]["output"])
        self.assertEqual(results["output_format"], "text")
