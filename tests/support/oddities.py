"""Seeded board files, each with one oddity."""

from tests.support import reference
from tests.support.files import snail

PLAIN_TITLES = [
    "Puzzle 1:",
    "# a comment in words",
    "## Easy",
    "--- Start ---",
    "15-puzzle, week 60",
    "Author: Somebody",
    "Reach the goal in 21 moves",
    "# old goal: snail",
    "# goal: the usual",
    "# was 1 2 3",
    "```",
    "=======",
]
DOUBTFUL_TITLES = ["2024-03-01", "A*", "a,b,c", "Level 9", "v2", "7", "(1)"]
NOTES = [" (easy, 2 moves)", " <- last row", " ok", " // top", " ; note", " !"]
LABELS = ["Row 1: ", "board = ", "start: ", "Input -> ", "A:", "then "]
TYPOS = ["l", "O", "o", "?", "!", "I", "1O", "99", "'"]
GOAL_LABELS = ["Goal: ", "goal = ", "Target: ", "Goal state: ", "GOAL\n"]
OTHER_GOAL_LABELS = ["Final state: ", "End: ", "To: ", "Ziel:\n", "Solved:\n"]


class File:
    """A board in a plain form, for one oddity to change."""

    def __init__(self, rng):
        self.rng = rng
        height, width = rng.choice([(2, 4), (3, 3), (3, 4), (4, 3), (4, 4)])
        walls, empties = rng.choice((0, 0, 1, 2)), rng.choice((1, 1, 2))
        self.start = reference.random_board(rng, height, width, walls, empties)
        self.goal = reference.default_goal(self.start)
        self.gap = rng.choice([" ", ",", "\t"] + [""] * (height * width < 11))
        self.empty = rng.choice("..0_")
        self.lines = self.rows(self.start)

    def rows(self, board):
        return [self.gap.join(row).replace(".", self.empty) for row in board]

    def outside(self, text):
        self.lines.insert(self.rng.choice((0, len(self.lines))), text)

    def change_a_row(self, change):
        at = self.rng.choice((0, -1, self.rng.randrange(len(self.lines))))
        self.lines[at] = change(self.lines[at])

    def other_goal(self, label):
        self.goal = reference.rearranged(self.rng, self.start)
        between = "\n" if "\n" in label else self.rng.choice(["/", self.gap])
        return label + between.join(self.rows(self.goal))


# These give a form that must be read.


def title(file):
    file.outside(file.rng.choice(PLAIN_TITLES))


def legend(file):
    file.outside(file.empty + file.rng.choice([" = empty", " is blank"]))


def remark(file):
    file.change_a_row(lambda row: row + " # was 7 8, goal: snail")


def size_and_heading(file):
    file.lines[:0] = [f"{len(file.start)}x{len(file.start[0])}", "Board:"]


def goal(file):
    file.lines.append(file.other_goal(file.rng.choice(GOAL_LABELS)))


def named_goal(file):
    file.goal = snail(file.start)
    file.outside("Goal: snail")


def both_labelled(file):
    file.lines = ["Start: " + "/".join(file.lines)]
    goal(file)


def indent(file):
    file.lines = ["    " + line for line in file.lines]


# These may be refused.


def doubtful_title(file):
    file.outside(file.rng.choice(DOUBTFUL_TITLES))


def note(file):
    file.change_a_row(lambda row: row + file.rng.choice(NOTES))


def label(file):
    file.change_a_row(lambda row: file.rng.choice(LABELS) + row)


def margin(file):
    file.gap, file.empty = file.rng.choice(",;\t"), ""
    file.lines = file.rows(file.start)
    side = file.rng.choice([file.gap + "{}", "{}" + file.gap, None])
    if side:
        file.lines = [side.format(line) for line in file.lines]
    else:
        file.outside(file.gap * (len(file.start[0]) - 1))


def bullets(file):
    bullet = file.rng.choice(["- ", "* ", "> ", "{}. ", "{}) ", "{}: "])
    file.lines = [bullet.format(n) + it for n, it in enumerate(file.lines, 1)]


def typo(file):
    cells = reference.cells_of(file.start)
    cells[file.rng.randrange(len(cells))] = file.rng.choice(TYPOS)
    file.lines = file.rows(reference.reshape(cells, len(file.start[0])))


def other_wall(file):
    wall = file.rng.choice(["X", "x", "*", "W", "@", "-1", "wall"])
    file.lines = [line.replace("#", wall) for line in file.lines]


def other_word_for_the_goal(file):
    file.lines.append(file.other_goal(file.rng.choice(OTHER_GOAL_LABELS)))


def header_row(file):
    names = file.rng.choice(["ABCD", "0123", "1234"])
    file.lines.insert(0, file.gap.join(names[: len(file.start[0])]))


def lost_square(file):
    file.change_a_row(lambda row: row[:-1].rstrip(file.gap))


ORDINARY = [
    *(title, legend, remark, size_and_heading),
    *(goal, named_goal, both_labelled, indent),
]
DOUBTFUL = [
    *(doubtful_title, note, label, margin, bullets, typo, other_wall),
    *(other_word_for_the_goal, header_row, lost_square),
]


def odd_file(rng):
    """(the oddity, the text, the start, the goal)."""
    file, oddity = File(rng), rng.choice(ORDINARY + DOUBTFUL)
    oddity(file)
    return oddity, "\n".join(file.lines) + "\n", file.start, file.goal
