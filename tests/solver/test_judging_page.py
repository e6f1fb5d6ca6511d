"""Each example on the page about judging gets the verdict that is shown."""

import re

from tests.support import CLASSROOM, FolderCase, run

PAGE = (CLASSROOM / "judging.md").read_text("utf-8")
LINE_BREAK = "\N{RETURN SYMBOL}"


class JudgingPageTest(FolderCase):
    def test_every_example(self):
        tables = re.findall(r"(?m)^\| Board \|.*\n.*\n((?:\|.*\n)+)", PAGE)
        rows = "".join(tables).splitlines()
        self.assertGreater(len(rows), 30)
        for row in rows:
            with self.subTest(row):
                board, output, verdict = re.findall("`(.*?)`", row)[:3]
                answer = self.write("answer", output.replace(LINE_BREAK, "\n"))
                _, printed, _ = run("--check", answer, "--board", board)
                self.assertRegex(printed, f"^{re.escape(verdict)}[:\n, ]")

    def test_links_lead_somewhere(self):
        paths = re.findall(r"\]\(([^)#]+)", PAGE)
        self.assertTrue(paths)
        for path in paths:
            self.assertTrue((CLASSROOM / path).exists(), path)
