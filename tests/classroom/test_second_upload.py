"""A later upload keeps what the teacher has entered in the course system."""

import re

from tests.support.classroom import LONGER, RIGHT, GradingCase
from tests.support.importers import canvas_import, moodle_import

MOODLE = "Participant ", "Identifier", "Grade", "Last modified (grade)", ""


class CanvasTest(GradingCase):
    ENTRY = "s_{}_9_a.py"

    def sheet(self, grades):
        lines = [
            "Student,ID,SIS Login ID,Section,Essay (7),Tiles (8)",
            "Points Possible,,,,10,10",
            *(f'S,{id},,A,,"{grade}"' for id, grade in enumerate(grades, 1)),
        ]
        return (
            "--sheet",
            self.write("sheet.csv", "\n".join(lines)),
            "--column",
            8,
        )

    def imported(self, data):
        return {
            int(id): it for (id, _), it in canvas_import(data, ["8"]).items()
        }

    def upload(self, grades, *options, source="class"):
        """Grade with a sheet that has these grades for students 1, 2, 3, ..."""
        self.grade(*self.sheet(grades), *options, source=source)
        return self.imported((self.folder / "marks/upload.csv").read_bytes())

    def setUp(self):
        super().setUp()
        self.hand_in({self.ENTRY.format(id): LONGER for id in (1, 2)})
        self.assertEqual(self.upload(["", "", ""]), {1: 5, 2: 5})

    def test_a_late_student_undoes_no_penalty(self):
        late = self.write("late.py", RIGHT)
        grades = self.upload(["4.00", "5,00", "0"], "--student", 3, source=late)
        self.assertEqual(grades, {2: 5, 3: 10})
        self.assertRegex(self.out, "Left out: .*1.*the sheet has 4.00")
        (change,) = re.findall("It changes a grade: .*", self.out)
        self.assertRegex(change, "3 .*from 0 to 10")
        self.assertEqual(self.upload(["B+", "5", "9"], "--rejudge"), {2: 5})

    def test_a_grade_that_this_folder_gave_is_replaced(self):
        self.grade("--rejudge", "--longer", 0.6)
        for credit, points in (0.7, 7), (0.8, 8):
            grades = self.upload(["5.00", "-"], "--rejudge", "--longer", credit)
            self.assertEqual(grades, {1: points, 2: points})


class MoodleTest(CanvasTest):
    ENTRY = "S_{}_assignsubmission_file/a.py"

    def sheet(self, grades):
        lines = [
            "Identifier,Full name,Status,Grade,Maximum grade,"
            "Last modified (submission),Last modified (grade)",
            *(
                f'Participant {id},S,-,"{grade}",10.00,-,-'
                for id, grade in enumerate(grades, 1)
            ),
        ]
        return "--sheet", self.write("sheet.csv", "\n".join(lines))

    def imported(self, data):
        return {id: it[0] for id, it in moodle_import(data, MOODLE, 10).items()}


class ColumnTest(GradingCase):
    def test_a_folder_fills_only_one_assignment(self):
        self.hand_in({"s_1_9_a.py": RIGHT})
        text = "Student,ID,SIS Login ID,Section,Essay (7),Tiles (8)\nPoints Possible,,,,5,5"
        sheet = "--sheet", self.write("sheet.csv", text)
        self.grade(*sheet, "--column", "Tiles")
        self.grade("--rejudge")
        result = self.attempt(*sheet, "--column", "Essay")
        self.assert_refused(result, "Tiles (8)", "Essay (7)", "--out")
        self.write("sheet.csv", text.replace("Tiles", "Renamed"))
        self.grade(*sheet, "--column", "Renamed")
