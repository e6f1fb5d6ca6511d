"""The folder of marks: each student's record, and the reviewer's credits.

book.py        makes every change to that folder, in a safe order
changes.py     warns of a change to everybody's score
folder.py      locks the folder, and protects the files that people edit
ledger.py      its main file, with one record for each student
outputs.py     the saved output of each run
review.py      review.csv, with the reviewer's credits
stamps.py      ties each credit to the code and verdicts that it was for
migration.py   reads older folders
old_code.py    recognises the code that those were for
"""
