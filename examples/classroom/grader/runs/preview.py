"""Show what the programs would be given, without running them. This is --preview."""

from __future__ import annotations

from common.program import say

from ..assignment.command import BOARD_FILE
from .plan import Plan


def show_preview(plan: Plan) -> None:
    convention = plan.convention
    for notice in plan.notices:
        say(notice)
    say(
        "The file or folder to run for each student, shown as SUBMISSION below:"
    )
    for submission in plan.submissions:
        choice = submission.target.as_posix()
        if submission.problem:
            choice = f"none, because {submission.problem}"
        say(f"    {submission.student.key}: {choice}")

    if plan.build:
        say("")
        say("Once for each student, before their boards, the build command is:")
        say(f"    {plan.build.shown()}")

    stdin = ", and standard input," if convention.stdin else ""
    for task in plan.tasks:
        say("")
        say(
            f"On the board {task.board.name}, the {'call' if task.call else 'command'} is:"
        )
        for line in task.shown("SUBMISSION").splitlines():
            say(f"    {line}")
        say(f"and {BOARD_FILE}{stdin} will hold:")
        for line in task.input.splitlines():
            say(f"    {line}")
        if not task.input.endswith("\n"):
            say("with no line break at its end.")

    answer = "what the program prints"
    if convention.answer:
        answer = f"the file {convention.answer}"
    elif convention.call:
        answer = "what the call returns, or else what it prints"
    say("")
    rules = plan.tasks[0].board.rules
    if rules.functions:
        say(
            f"The rules in {rules.path} define {' and '.join(rules.functions)}."
        )
    say(f"The answer is {answer}. Nothing was run.")
