"""The checkout's Python package, on the build that is measured."""

import os
import sys
from pathlib import Path

from process import BUILD

os.environ["MOOT_PREFIX"] = str(BUILD)
sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "framework/python"))

import moot  # noqa: E402

__all__ = ["moot"]
