"""What the teacher, the students and the course system are told.

scores.py     adds up each student's marks and credits
tables.py     the sheets, and the class table on the screen
feedback.py   the letter for each student
uploads.py    the file for a course system
"""
