"""The first release, taken from git, as the baseline of a measure."""

import compileall
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[1]
RELEASE = "5aa84c8"
SINCE_DROPPED = ("typer", "shellingham")


@contextmanager
def sources() -> Iterator[tuple[Path, Path]]:
    """Yield the release's source and today's, each to be put on `PYTHONPATH`."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "src", "constraints.txt"], cwd=ROOT)
        subprocess.run(["tar", "x", "-C", folder], input=archive, check=True)
        install = ["-m", "pip", "install", "-qq", "--no-deps", "--constraint", "constraints.txt", "--target", "src"]
        subprocess.run([sys.executable, *install, *SINCE_DROPPED], cwd=folder, check=True)
        compileall.compile_dir(Path(folder, "src"), quiet=1)
        yield Path(folder, "src"), ROOT / "src"
