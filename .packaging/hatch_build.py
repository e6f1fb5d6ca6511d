"""Finds the source: one folder up in a clone, and right here in an sdist."""

import re
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

HERE = Path(__file__).resolve().parent
SOURCE = (
    HERE if (HERE / "PKG-INFO").exists() else HERE.parent
) / "tile_game.py"
if not SOURCE.exists():
    raise SystemExit(
        "This pip builds in a copy of the folder, which lacks the source."
        " Add --use-feature=in-tree-build, or upgrade pip."
    )
VERSION = re.search(r'__version__ = "(.*)"', SOURCE.read_text())[1]


class IncludeSource(BuildHookInterface):
    def initialize(self, version, build_data):
        build_data["force_include"][str(SOURCE)] = SOURCE.name
