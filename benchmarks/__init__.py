"""Measurements of speed and memory. See docs/performance.md."""

import compileall
from pathlib import Path

# As pip does for every installed package, ADK included, and as an editable one may not have been.
compileall.compile_dir(Path(__file__).parents[1] / "src", quiet=1)
