"""A stand-in submission: it takes every square for a number."""

import sys
from pathlib import Path

print([int(cell) for cell in Path(sys.argv[1]).read_text()])
