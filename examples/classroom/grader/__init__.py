"""The parts of grade_class.py."""
