"""A stand-in submission: right, but it takes its first move back once."""

import subprocess
import sys
from pathlib import Path

BACK = {"right": "left", "left": "right", "up": "down", "down": "up"}

right = [sys.executable, str(Path(__file__).with_name("right.py"))]
answer = subprocess.check_output([*right, sys.argv[1]], text=True)
if answer.startswith("Move"):
    _, tile, way = answer.split()[:3]
    print(f"Move {tile} {way}\nMove {tile} {BACK[way]}")
print(answer, end="")
