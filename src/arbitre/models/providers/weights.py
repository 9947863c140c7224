"""The files of a `local:` model: downloaded once, and quantised once if they are large."""

import io
import json
import subprocess
import sys
from contextvars import copy_context
from importlib.metadata import version
from pathlib import Path
from shutil import rmtree
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock
from huggingface_hub import cached_assets_path, snapshot_download
from huggingface_hub.utils.tqdm import tqdm

from arbitre.errors import UsageError
from arbitre.languages.messages import cause_of, message
from arbitre.models.progress import Step, Watcher, reporting, watcher
from arbitre.serialize import digest

LARGE_BYTES = 2_500_000_000
"""A smaller model fits in memory as it is, and may be too narrow for Q4K, whose fallback reads far slower."""

_FILES = ["*.json", "*.safetensors", "*.jinja", "*.txt", "*.model"]
# Without a type, the engine would first widen every weight to 32 bits.
_QUANTISE = """
import sys, mistralrs
which = mistralrs.Which.Plain(model_id=sys.argv[1], write_uqff=sys.argv[2], dtype=mistralrs.ModelDType.BF16)
try:
    mistralrs.Runner(which=which, in_situ_quant="Q4K", token_source="none")
except ValueError as error:
    sys.exit(" ".join(str(error).split()))
"""


def prepared(name: str) -> Path:
    """Return the folder to load."""
    folder = Path(name).expanduser()
    if not folder.exists() and name.count("/") == 1 and not name.startswith((".", "/", "~")):
        folder = _downloaded(name)
    try:
        as_published = "quantization_config" in json.loads((folder / "config.json").read_bytes())
    except (OSError, ValueError, TypeError):
        raise UsageError(message("models.no_config", name=name)) from None
    try:
        large = sum(path.stat().st_size for path in folder.glob("*.safetensors")) > LARGE_BYTES
        return _quantised(name, folder.resolve()) if large and not as_published else folder
    except OSError as error:
        raise UsageError(message("models.unquantised", name=name, reason=cause_of(error))) from None


def _downloaded(name: str) -> Path:
    """`huggingface_hub` downloads it, since it knows the user's mirror, token and cache."""
    with reporting(Step("loading")) as tell:
        try:
            return Path(snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"], tqdm_class=_bar(tell)))
        except Exception as error:  # noqa: BLE001 (the hub's errors share no base class)
            reason = str(error).partition("\n")[0]
            raise UsageError(message("models.undownloaded", name=name, reason=reason)) from None


def _bar(tell: Watcher) -> type[tqdm]:
    """Return a bar that tells the watcher. With none, it draws itself, on a terminal only."""
    drawn, context, most = not watcher.get() and sys.stderr.isatty(), copy_context(), 0

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            own = {} if drawn else {"file": io.StringIO(), "disable": False}
            super().__init__(*arguments, **options | own)  # type: ignore[no-untyped-call]

        def display(self, *arguments: Any, **options: Any) -> Any:
            nonlocal most
            # One bar counts the bytes received and another those written, in threads that know no reader's language.
            if self.unit == "B" and self.total:
                most = max(most, self.n)
                context.copy().run(tell, Step("downloading", int(min(most, self.total)), int(self.total)))
            return super().display(*arguments, **options)

    return Bar


def _quantised(name: str, source: Path) -> Path:
    files = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in sorted(source.glob("*.*"))]
    home = cached_assets_path("arbitre", name.strip("./~").replace(":", "")[-100:] or "model", "q4k")
    copy = home / digest([version("mistralrs"), files])[:16]
    if copy.exists():
        return copy
    with reporting(Step("quantising")), FileLock(home / "lock"):
        if not copy.exists():
            for outdated in filter(Path.is_dir, home.iterdir()):
                rmtree(outdated)
            with TemporaryDirectory(dir=home) as scratch:
                (made := Path(scratch, "model")).mkdir()
                _quantise(name, source, made)
                made.rename(copy)
    return copy


def _quantise(name: str, source: Path, target: Path) -> None:
    """A process of its own gives its memory back, and can be interrupted."""
    command = [sys.executable, "-P", "-c", _QUANTISE, str(source), str(target / "model.uqff")]
    ran = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if ran.returncode:
        said = ran.stderr.strip().rpartition("\n")[2] if ran.returncode > 0 else message("models.killed")
        raise UsageError(message("models.unquantised", name=name, reason=said))
