"""From a course system's download to its upload."""

import json
import os
import zipfile

from tests.support.classroom import (
    LINUX,
    LONGER,
    RIGHT,
    VAGUE,
    GradingCase,
    zipped,
)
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
Lee, Ann;11;008;al1;A;;;;20
=cmd;13;;;A;;;;
Roe, R;14;;;A;;;12,00;
Excused, E;17;;;A;;;EX;
Absent, A;19;;;A;;;7,50;
"""

MOODLE = {
    "Ann Lee_7_assignsubmission_file/src/tile_game.py": RIGHT,
    "Ann Lee_7_assignsubmission_onlinetext/onlinetext.html": "Here it is",
    "Ann Lee_8_assignsubmission_file_/solver.py": LONGER,
    "Zo\xeb Roe_9_assignsubmission_file_a.py": r"""print('1 L 1 L'); exit('<b>\\"')""",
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
# As in Lithuanian, where a header has markup and a line break.
MARKED_UP = "Dalyvis ", "ID", "Balas", "<p>Keista\r\n(balas)</p>\n", "Pastabos"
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

    def test_names_are_made_safe_for_every_system(self):
        lister = "import os; print(ascii(sorted(os.listdir())))"
        names = "C:key", "aux.txt", "end.", "a\x07b"
        inner = zipped({"tile_game.py": lister, **dict.fromkeys(names, "")})
        self.grade(source=self.write("class.zip", zipped({"a*n.zip": inner})))
        listed = [
            "C_key",
            "_aux.txt",
            "a_b",
            "end_",
            "input.txt",
            "tile_game.py",
        ]
        self.assertEqual(self.output("a_n"), f"{listed}\n")

    def test_zips_as_other_tools_write_them(self):
        def with_helper(name):
            return zipped({"tile_game.py": "import b\xfasqueda", name: RIGHT})

        # `zipfile` sets the UTF-8 flag unless the name is ASCII when it writes.
        unflagged = with_helper("bXXsqueda.py").replace(b"XX", "\xfa".encode())
        link = zipfile.ZipInfo("tile_game.py")
        link.external_attr = 0o120777 << 16
        damaged = zipped({"tile_game.py": RIGHT * 50})
        self.hand_in(
            {
                "unflagged.zip": unflagged,
                "mac.zip": with_helper("bu\u0301squeda.py"),
                "link.zip": zipped(
                    {link: "src/solver.py", "src/solver.py": RIGHT}
                ),
                "damaged.zip": damaged[:45] + bytes(8) + damaged[53:],
            }
        )
        self.patch = "sys.modules['lzma'] = None"
        grades = self.grade()
        self.assertEqual(grades.pop("damaged"), (0, 1))
        self.assertEqual(
            grades, dict.fromkeys(["unflagged", "mac", "link"], (100, 0))
        )

    def test_gradescopes_export(self):
        files = {
            "export/submission_1/tile_game.py": RIGHT,
            "export/submission_metadata.yml": "",
        }
        self.hand_in(files)
        for source in "class", self.write("class.zip", zipped(files)):
            self.assertEqual(
                self.grade(source=source), {"submission_1": (100, 0)}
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
            "3 grades for Tiles (8).",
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
        self.assertRegex(self.out, r"upload.csv was removed.*\n.*--sheet")

    def test_a_row_gets_a_grade_only_from_one_clear_submission(self):
        files = {
            "leeann_11_1_a.py": RIGHT,
            "leeann_12_2_a.py": RIGHT,
            "newname_12_3_a.py": LONGER,
            "roe_14_4_a.py": RIGHT,
            "roe_14_5_a-1.py": LONGER,
        }
        sheet = GRADEBOOK.replace("15,00", "6,666")  # Not to be rounded up.
        data = self.upload(files, sheet, "--column", "8")
        self.assertEqual(canvas_import(data, ["8"]), {("11", "8"): 6.666})
        self.assertIn("12 (several submissions)", self.out)
        self.assertIn(
            "two different files", self.column("review", "cause")["roe_14"]
        )

    def test_an_edited_upload_is_kept(self):
        self.upload({"a_11_1_a.py": RIGHT}, GRADEBOOK, "--column", "8")
        edited = self.write("marks/upload.csv", "my own grades")
        self.grade(source="class.zip")
        self.assertEqual(edited.read_text(), "my own grades")
        self.assertIn("has your edits", self.out)

    def test_the_sheet_decides_how_to_read_a_name_that_ends_in_a_number(self):
        files = {
            "team_1_4401_9001_tile_game.py": "import helper",
            "team_1_4401_9002_helper.py": RIGHT,
            "team_2_4402_9003_tile_game.py": LONGER,
            "roe_3_4402_2024_solver.py": RIGHT,  # A file named 2024_solver.py.
            "poe_4_4401_text.html": "",
        }
        sheet = (
            "Student,ID,SIS Login ID,Section,Tiles (8)\nPoints Possible,,,,10\n"
        )
        people = {
            1: "One",
            2: "Two",
            3: "Roe",
            4: "Poe",
            4401: "Al",
            4402: "Bo",
        }
        sheet += "".join(f"{name},{id},,A,\n" for id, name in people.items())
        changes = {("4401", "8"): 10, ("4402", "8"): 5, ("3", "8"): 10}
        self.assertEqual(
            canvas_import(self.upload(files, sheet), ["8"]), changes
        )
        self.grade(source="class.zip")  # The sheet may also come only later.
        data = self.upload(files, sheet, "--rejudge")
        self.assertEqual(canvas_import(data, ["8"]), changes)

    def test_a_late_student_is_placed_by_id(self):
        files = {"a_11_1_a.py": LONGER, "a_12_2_a.py": LONGER}
        options = "--sheet", self.write("sheet.csv", GRADEBOOK), "--column", "8"
        self.grade(source=self.write("class.zip", zipped(files)))
        late = self.write("late/tile_game.py", RIGHT)
        for id in "12", "19":
            self.grade("--student", id, *options, source=late)
        files["absent_19_3_a.py"] = VAGUE
        imported = GRADEBOOK.replace("7,50", "15,00")
        data = self.upload(files, imported, "--column", "8")
        changes = {("11", "8"): 7.5, ("12", "8"): 15, ("19", "8"): 15}
        self.assertEqual(canvas_import(data, ["8"]), changes)
        self.assertIn("gave: a_12, absent_19.", self.out)

    def test_a_late_member_of_a_group_changes_only_their_own_row(self):
        files = {"Team A_7_assignsubmission_file/a.py": LONGER}
        sheet = worksheet(ENGLISH, {1: ("Al", "Team A"), 7: ("Cy", "Team A")})
        self.upload(files, sheet)
        late = self.write("late/tile_game.py", RIGHT)
        self.grade("--student", 7, "--sheet", "sheet.csv", source=late)
        changes = moodle_import(self.upload(files, sheet), ENGLISH, 20)
        self.assertEqual((changes[1][0], changes[7][0]), (10, 20))

    def test_groups_with_similar_names_do_not_share_a_grade(self):
        groups = "Team A", "team-a", "Team A+", "Team_B", "Team B", "\xc9quipe"
        people = {n: (f"P{n}", group) for n, group in enumerate(groups, 1)}
        files = {
            f"{group}_{number}_assignsubmission_file/a.py": RIGHT
            for number, group in enumerate(["Team A", "Team B", "Equipe"], 50)
        }
        data = self.upload(files, worksheet(ENGLISH, people))
        self.assertEqual(list(moodle_import(data, ENGLISH, 20)), [1, 6])
        self.assertIn("Team B_51 (no row", self.out)

    def test_a_reviewers_note_reaches_moodle_as_text(self):
        files = {"Al_1_assignsubmission_file/a.py": VAGUE}
        sheet = worksheet(ENGLISH, {1: ("Al", "")})
        self.upload(files, sheet)
        self.review("Al_1,,0.5,label the <b>\\ moves")
        changes = moodle_import(
            self.upload(files, sheet, "--rejudge"), ENGLISH, 20
        )
        self.assertEqual(changes[1][0], 10)
        self.assertIn("label the &lt;b&gt;&#92; moves", changes[1][2])

    def test_moodle_in_any_language(self):
        names = {
            7: "Ann Lee",
            8: "Ann Lee",
            9: "Zoe Roe",
            10: "Vi Gue",
            11: "No One",
        }
        people = {number: (name, "") for number, name in names.items()}
        for words, most in (
            (ENGLISH, "20.00"),
            (GERMAN, "20,00"),
            (MARKED_UP, "20,00"),
        ):
            changes = moodle_import(
                self.upload(MOODLE, worksheet(words, people, most)), words, 20
            )
            points = {number: it[:2] for number, it in changes.items()}
            self.assertEqual(
                points, {7: (20, DATE), 8: (10, DATE), 9: (20, DATE)}
            )
            self.assertEqual(changes[7][2], "Right on 1 of 1 board.")
            self.assertEqual("override" in self.out, words != ENGLISH)
            self.assertRegex(
                self.out,
                r"Vi Gue \(awaits review\)\n.*No One \(no submission\)",
            )

    def test_a_group_is_found_before_any_number_of_markers(self):
        self.hand_in({"Owls_1_assignsubmission_file/a.py": RIGHT})
        sheet = worksheet(GERMAN, {7: ("Ann", "Owls"), 8: ("Bob", "Bats")})
        for markers in (
            ["Bewerter"],
            *([f"Marker {n + 1}" for n in range(k)] for k in (1, 2, 3)),
        ):
            titles = "".join(f',"{it}"' for it in markers)
            marked = sheet.replace('"Team"', '"Team"' + titles)
            for group in '"Owls"', '"Bats"':
                marked = marked.replace(
                    group, group + ',"Dr Roe"' * len(markers)
                )
            self.grade("--sheet", self.write("sheet.csv", marked))
            rows = self.rows("upload")
            self.assertEqual(
                [(it["Name"], it["Bewertung"]) for it in rows], [("Ann", "20")]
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


class GradescopeTest(GradingCase):
    def results(self, *options, source="class"):
        self.grade(
            "--gradescope", "results/results.json", *options, source=source
        )
        return json.loads((self.folder / "results/results.json").read_text())

    def test_scores_show_at_once_and_details_only_after_publication(self):
        self.write("boards/b.txt", "...1.")
        leak = "import sys\nboard = open(sys.argv[1]).read()\n"
        leak += "if board != '..1': raise ValueError('secret ' + board)\n"
        self.hand_in(
            {"tile_game.py": "import helper", "helper.py": leak + RIGHT}
        )
        results = self.results()
        *scores, details = results["tests"]
        self.assertEqual(
            [
                (it["name"], it["score"], it["max_score"], it["visibility"])
                for it in scores
            ],
            [("a.txt", 1, 1, "visible"), ("b.txt", 0, 1, "visible")],
        )
        self.assertEqual(
            (details["score"], details["visibility"]), (0, "after_published")
        )
        self.assertIn("ValueError: secret ...1.", details["output"])
        visible = json.dumps({**results, "tests": scores})
        self.assertNotRegex(visible, r"secret|ValueError|\.\.1")
        self.assertEqual(results["output_format"], "text")

    def test_a_stub_earns_nothing(self):
        self.write("boards/a.txt", ".1")
        self.write("boards/solved.txt", "1.")
        self.write("boards/unsolvable.txt", "21.")
        for body, points in (
            ("pass", [0, 0, 0]),
            ("return []", [0, 0, 0]),
            (
                "return None if 2 in row else ['Right'] * row.index(1)",
                [1, 1, 1],
            ),
        ):
            self.hand_in({"tile_game.py": f"def solve(row): {body}"})
            results = self.results("--call", "solve({start:[1, 2, 3, 0]})")
            *scores, details = results["tests"]
            self.assertEqual([it["score"] for it in scores], points)
            self.assertIn(f"Score: {100 * points[0]} ", details["output"])

    def test_another_file_is_not_overwritten(self):
        self.hand_in({"tile_game.py": RIGHT})
        notes = self.write("notes.json", "mine")
        self.assert_refused(self.attempt("--gradescope", notes), "in the way")

    def test_a_file_or_a_zip(self):
        for source in (
            self.write("tile_game.py", RIGHT),
            self.write("work.zip", zipped({"src/main.py": RIGHT})),
        ):
            self.assertEqual(
                self.results(source=source)["tests"][0]["score"], 1
            )

    @LINUX
    def test_the_default_limits_fit_gradescopes(self):
        for number in range(19):
            self.write(f"boards/{number}.txt", "..1")
        ask = "from resource import *; print(getrlimit(RLIMIT_CPU)[0], getrlimit(RLIMIT_DATA)[0] >> 20)"
        self.hand_in({"tile_game.py": ask})
        self.results()
        # The limit is 5 s. The kernel's own is three times that, and 1 s more.
        self.assertEqual(self.output("class"), "16 500\n")
