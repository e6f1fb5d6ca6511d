"""The boards, and how a program gets one and answers.

boards.py          the boards that the class is graded on
marking.py         the goal, and what else decides the marks
rules.py           the course's own rules, from --rules
convention.py      how a course's programs get a board and give an answer
templates.py       fills in fields such as {start:1,2,3,0}
command.py         the command and the input for each board
build_command.py   the command that compiles a student's files
"""
