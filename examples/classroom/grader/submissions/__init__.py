"""Who handed in what, unpacked and ready to run.

students.py    who a student is
entries.py     sorts the entries of SUBMISSIONS by student
roster.py      matches a name or an entry to a student in the marks
selection.py   decides whose work is graded this time
unpacking.py   puts each student's files in a folder
archives.py    lists the files in a folder or a zip
scripts.py     chooses the file to run
"""
