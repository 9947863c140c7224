"""What a batch keeps of its file and its template, to export it and to read a newer version in the same way."""

import hashlib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection
from tempfile import TemporaryDirectory

from arbitre.batch.records import load
from arbitre.batch.template import Template
from arbitre.batch.types import Batch, Source
from arbitre.files.sheets.reader import checksum
from arbitre.files.text import open_bytes
from arbitre.serialize import Json
from arbitre.store import originals

LARGEST_KEPT = 50_000_000
_CHUNK = 1 << 20


@dataclass(frozen=True)
class Recipe:
    """How a batch's file was read."""

    layers: Json
    may_take_preset: bool
    tab: str | None
    check: tuple[str, ...]
    draft: tuple[str, ...]
    critic: bool
    encoding: str | None
    path: str | None
    """Where the file was, unless it was uploaded."""
    preset: str | None
    facts: tuple[str, ...]
    """The columns that a model sees."""
    remarks: tuple[str, ...]

    def source(self, sheet: Path, batch: str, name: str, encoding: str | None = None) -> Source:
        """Return a file as that batch reads it."""
        assert isinstance(self.layers, list)
        layers = tuple(layer for layer in self.layers if isinstance(layer, dict))
        return Source(
            sheet,
            Template(layers, may_take_preset=self.may_take_preset),
            self.tab,
            self.check,
            skip_invalid=True,
            name=name,
            encoding=self.encoding or encoding,
            critic=self.critic,
            draft=self.draft,
            batch=batch,
        )


def recipe_of(database: Connection, batch: str) -> Recipe | None:
    """Return None for a batch of an earlier release, which kept none."""
    return load(Recipe, stored) if (stored := originals.recipe(database, batch)) else None


def hash_of(path: Path) -> str | None:
    """Return None for a pipe, which cannot be read again."""
    if not path.is_file():
        return None
    with open_bytes(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def packed(path: Path) -> bytes | None:
    if not path.is_file() or path.stat().st_size > LARGEST_KEPT:
        return None
    with open_bytes(path) as file:
        packer = zlib.compressobj(level=1)
        return b"".join(map(packer.compress, iter(lambda: file.read(_CHUNK), b""))) + packer.flush()


@contextmanager
def on_disk(content: bytes) -> Iterator[Path]:
    with TemporaryDirectory(prefix="arbitre-") as folder:
        path = Path(folder, "sheet")
        path.write_bytes(content)
        yield path


@contextmanager
def reopened(database: Connection, batch: Batch) -> Iterator[Source | None]:
    """Yield the batch's file as it was read, or None if it was not kept and has since moved or changed."""
    recipe, content = recipe_of(database, batch.id), originals.content(database, batch.id)
    with on_disk(content or b"") as copy:
        path = Path(recipe.path) if recipe and recipe.path and not content else copy
        is_same = False
        with suppress(OSError):
            if path.is_file():
                with path.open("rb") as file:
                    is_same = checksum(file) == batch.layout.checksum
        yield recipe.source(path, batch.id, batch.layout.name) if recipe and is_same else None
