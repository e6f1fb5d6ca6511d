"""Find *traps*: easy boards on which an A* with a typical bug is not shortest.

hunt.py      tries boards on the buggy programs, and picks the best traps
programs.py  the programs: A* with each bug, and each way to break ties
graph.py     the states that the programs visit, and the limit on their work
"""
