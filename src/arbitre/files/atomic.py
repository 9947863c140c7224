"""Writing a file whole or not at all."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from arbitre.errors import FileError
from arbitre.files.sharing import patiently
from arbitre.languages.messages import cause_of, message


def require_writable(path: Path) -> None:
    """Fail now, not after the work that the file is to hold."""
    with _explained(path):
        with suppress(FileNotFoundError):
            mode = path.stat().st_mode
            if not stat.S_ISREG(mode):
                raise FileError(message("files.irregular", path=path))
            # A rename would replace a read-only file all the same.
            if not mode & 0o222:
                raise FileError(message("files.read_only", path=path))
            path.open("r+b").close()
        folder = path.resolve().parent
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()


@contextmanager
def replacing(path: Path, *, follow: bool = True) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once it is complete. A link is followed, or else removed."""
    with _explained(path):
        if not follow and path.is_symlink():
            path.unlink()
    require_writable(path)
    target = path.resolve() if follow else path
    draft = target.with_name(f".arbitre-{secrets.token_hex(4)}.tmp")
    try:
        with _explained(path):
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            patiently(lambda: draft.replace(target))
    finally:
        draft.unlink(missing_ok=True)


def real_path(path: Path) -> Path:
    """Return where a file to write really is. On Windows, asking fails for a device or a drive that does not answer."""
    with _explained(path):
        return Path(os.path.realpath(path))


def keep_copy(path: Path) -> Path:
    """Return a copy of the file, made beside it under the first free name such as `out.kept-1.csv`."""
    with _explained(path):
        for number in count(1):
            copy = path.with_stem(f"{path.stem}.kept-{number}")
            with suppress(FileExistsError):
                copy.touch(stat.S_IMODE(path.stat().st_mode), exist_ok=False)
                break
    try:
        with replacing(copy) as file, path.open("rb") as original:
            shutil.copyfileobj(original, file)
    except BaseException:
        copy.unlink()
        raise
    return copy


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(message("files.unwritten", path=path, cause=cause_of(error))) from None
