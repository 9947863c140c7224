from pathlib import Path

import pytest

from arbitre.files.sheets import open_sheet
from arbitre.files.sheets.rewriting import foresee, rewrite


@pytest.fixture(scope="session")
def export():
    """Rewrite a file, made of `content` if that is given, and return the new file's bytes and the notes."""

    def run(name, content=None, changes=(), *, to=None, added=(), **options):
        source, target = Path(name), Path(to or f"out{Path(name).suffix}")
        if content is not None:
            source.write_bytes(content.encode() if isinstance(content, str) else content)
        with open_sheet(source, **options) as sheet:
            foreseen = foresee(source, sheet, target)
            notes = rewrite(source, sheet, target, iter(dict(changes).items()), added)
        assert notes[: len(foreseen)] == foreseen
        return target.read_bytes(), notes

    return run


@pytest.fixture(scope="session")
def cells():
    def read(name, **options):
        with open_sheet(name, **options) as sheet:
            return [sheet.headers, *(row.cells for row in sheet.rows())]

    return read
