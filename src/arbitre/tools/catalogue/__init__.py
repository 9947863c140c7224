"""A provider's catalogue of courses, and the search in it."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Self

from arbitre.brief.private import private_columns
from arbitre.errors import FileError, UsageError, suggest
from arbitre.files.sheets import open_sheet
from arbitre.files.sheets.error_values import is_error
from arbitre.files.sheets.layout import unique_names
from arbitre.languages.messages import message
from arbitre.tools.catalogue.columns import is_header, title_column
from arbitre.tools.catalogue.table import Table

MAX_TOPIC = 1000
"""The most characters that a topic may have."""


class Catalogue:
    """The courses that `find_course` searches."""

    title: str
    """The column that names each course."""
    path: Path | None = None
    """The file that it was read from."""
    encoding: str | None = None
    withheld: tuple[str, ...] = ()
    """The hidden and private columns that were left out."""

    def __init__(self, columns: Sequence[str], rows: Iterable[Sequence[str]], *, title: str | None = None) -> None:
        if title is not None and title not in columns:
            raise UsageError(message("tools.no_column", title=title, hint=suggest(title, columns)))
        # The digits of "#DIV/0!" would pass for a price.
        cells = [tuple("" if is_error(cell) else cell for cell in row) for row in rows]
        self.title = title_column(columns, cells) if title is None else title
        self._table = Table(columns, cells, self.title)

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, title: str | None = None, encoding: str | None = None) -> Self:
        """Read a sheet. The column of titles is detected unless you name it."""
        with open_sheet(path, encoding=encoding) as sheet:
            columns, rows = sheet.columns, [row.cells for row in sheet.rows()]
            private = private_columns(sheet)
        has_keys = sheet.dialect.format in ("json", "jsonl")
        if not (has_keys or title in columns or is_header(sheet.headers, rows)):
            columns, rows, private = unique_names([""] * len(columns)), [sheet.headers, *rows], set(sheet.hidden)
        # A row goes whole to the model and the trace.
        shown = [at for at, column in enumerate(columns) if at not in private or column == title]
        withheld = tuple(column for at, column in enumerate(columns) if at not in shown)
        if not shown:
            raise FileError(message("tools.all_private", path=path))
        columns, rows = tuple(columns[at] for at in shown), [tuple(row[at] for at in shown) for row in rows]
        if not rows:
            raise FileError(message("tools.no_course", path=path))
        catalogue = cls(columns, rows, title=title)
        catalogue.path, catalogue.encoding, catalogue.withheld = Path(path).absolute(), encoding, withheld
        return catalogue

    def __len__(self) -> int:
        return len(self._table)

    def find(self, topic: str, *, limit: int = 10) -> list[dict[str, str]]:
        """Return the rows on a topic, best first."""
        if not isinstance(topic, str) or len(topic) > MAX_TOPIC:
            raise UsageError(message("tools.long_topic", limit=MAX_TOPIC))
        if limit < 1:
            raise UsageError(message("tools.low_limit", limit=limit))
        return self._table.find(topic, limit)


def table_of(catalogue: Catalogue | None) -> Table:
    """Return a catalogue's table, or the sample's. This is no method, so that it stays out of the public names."""
    return (sample_catalogue() if catalogue is None else catalogue)._table


@cache
def sample_catalogue() -> Catalogue:
    """Return a catalogue of sixty invented courses, so that the assistant works out of the box."""
    return Catalogue.load(Path(__file__).with_name("courses.csv"))
