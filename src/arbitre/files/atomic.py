"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from arbitre.errors import FileError


def require_writable(path: Path) -> None:
    """Fail now, not after the work that the file is to hold."""
    if path.exists() and not path.is_file():
        raise FileError(f"{path}: not a regular file. Give the name of a file to write.")
    with _explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=path.parent).close()


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once it is complete."""
    require_writable(path)
    target = path.resolve()
    draft = target.with_name(f".arbitre-{secrets.token_hex(4)}.tmp")
    try:
        with _explained(path):
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(
            f"{path}: cannot be written ({error.strerror}). Close it if it is open, make room, or choose another path."
        ) from None
