"""What more than one of the classroom programs uses."""

import sys
from pathlib import Path

# Use the solver of this clone, wherever the program is run from.
sys.path.insert(0, str(Path(__file__).resolve().parents[3]))

import tile_game

__all__ = ["tile_game"]
