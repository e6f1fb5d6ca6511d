"""The parts of grade_class.py, in the order that the data goes through them.

What to run
    options.py       the command line
    assignment.py    the boards
    rules.py         the course's own rules, from --rules
    convention.py    how a course's programs get a board and give an answer
    templates.py     fills in fields such as {start:1,2,3,0}
    command.py       the command and the input for each board
    build_command.py the command that compiles a student's files
    plan.py          puts these together with the submissions
    preview.py       shows the plan, for --preview

Submissions
    entries.py       who handed in what
    students.py      who a student is
    roster.py        matches a name or an entry to a student in the marks
    submissions.py   unpacks each student's work (archives.py opens zips)
    scripts.py       chooses the file to run

Runs and marks
    builds.py        builds each submission once
    runs.py          runs each submission on each board
    pool.py          runs several at once
    workplace.py     gives each a scratch folder
    sandbox/         confines and limits each run
    extras.py        gives each run the files of --with
    written.py       reads the files that a run wrote
    evidence.py      what a run leaves behind
    answers.py       finds the answer in that
    marks.py         turns one run's output into one mark

The gradebook
    gradebook.py     the folder of marks on disk
    folder.py        locks that folder, and protects the files that people edit
    ledger.py        its main file, with one record for each student
    outputs.py       the saved output of each run
    review.py        review.csv, with the reviewer's credits
    stamps.py        ties each credit to the code and verdicts that it was for
    migration.py     reads older folders (old_code.py recognises their code)

Reports
    scores.py        adds up each student's marks and credits
    reports.py       the sheets and the class table (sheets.py handles CSV)
    feedback.py      the letter for each student
    uploads.py       the file for a course system
    courses/         the formats of Canvas, Moodle and Gradescope
"""
