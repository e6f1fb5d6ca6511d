"""A submission and a board go in, and one mark comes out.

    plan.py        puts the assignment together with the submissions
    preview.py     shows the plan, for --preview
    builds.py      builds each submission once, for --build
    bench.py       runs each submission on each board
    evidence.py    what a run leaves behind
    answers.py     finds the answer in that
    marks.py       turns the answer into a mark

Builds and runs share these:

    pool.py        runs several programs at once
    workplace.py   gives each a scratch folder
    extras.py      puts the files of --with there
    written.py     reads the files that a program wrote
"""
