"""A provider's catalogue of courses, and the search in it."""

import datetime
import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from arbitre import languages
from arbitre.brief.private import private_columns
from arbitre.errors import FileError, UsageError, suggest
from arbitre.files.sheets import open_sheet
from arbitre.files.sheets.error_values import is_error
from arbitre.files.sheets.layout import unique_names
from arbitre.languages.messages import message
from arbitre.text.normalize import bare
from arbitre.tools.catalogue.codes import Codes
from arbitre.tools.catalogue.columns import is_code, is_header, kinds, title_column
from arbitre.tools.catalogue.filters import Column, filters_of
from arbitre.tools.catalogue.index import CourseIndex, Found, RowText
from arbitre.tools.catalogue.vocabulary import Phrase, listed

MAX_TOPIC = 1000
"""The most characters that a topic may have."""

_ROWS_NAMED = 200
_TITLES_NAMED = 12
_ADDRESS = re.compile(r"https?://\S+")


class Selection(NamedTuple):
    courses: Iterator[dict[str, str]]
    matched: int
    titles: int
    """A course that has a row for each session counts once."""
    not_compared: int
    """Rows that are left out because a cell to filter or sort by is not plain, such as "on request"."""
    is_partial: bool
    ignored: tuple[Phrase, ...]


class Catalogue:
    """Rows of text, indexed in memory. Make one with `Catalogue.load`."""

    title: str
    """The column that names each course."""
    path: Path | None = None
    """The file that it was read from."""
    encoding: str | None = None
    withheld: tuple[str, ...] = ()
    """The file's hidden and private columns, which are no part of a course."""

    def __init__(self, columns: Sequence[str], rows: Iterable[Sequence[str]], *, title: str | None = None) -> None:
        if title is not None and title not in columns:
            raise UsageError(message("tools.no_column", title=title, hint=suggest(title, columns)))
        self._columns = tuple(columns)
        # The digits of "#DIV/0!" would pass for a price.
        self._rows = [tuple("" if is_error(cell) else cell for cell in row) for row in rows]
        self.title = title_column(self._columns, self._rows) if title is None else title
        sample = self._rows[:: max(len(self._rows) // 50, 1)]
        language = languages.detect(" ".join(" ".join(row)[:300] for row in (columns, *sample)))
        self._index = CourseIndex(self._entries(), language)
        self._filters = filters_of(self._columns, self._rows, self.title, language)
        coded = [at for at, column in enumerate(columns) if is_code(column, [row[at] for row in sample if row[at]])]
        self._codes = Codes((self._title(at), [row[one] for one in coded]) for at, row in enumerate(self._rows))

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, title: str | None = None, encoding: str | None = None) -> Self:
        """Read CSV, TSV, XLSX, ODS, JSON or JSON Lines. The title's column is worked out unless it is named."""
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
        return len(self._rows)

    def find(self, topic: str, *, limit: int = 10) -> list[dict[str, str]]:
        """Return the courses on a topic, best first, under the file's own columns; none when nothing fits."""
        if not isinstance(topic, str) or len(topic) > MAX_TOPIC:
            raise UsageError(message("tools.long_topic", limit=MAX_TOPIC))
        if limit < 1:
            raise UsageError(message("tools.low_limit", limit=limit))
        coded = [row for _, rows in self._codes.within(topic) for row in rows]
        found = dict.fromkeys(coded) or self._index.search(topic, min(limit, len(self) or 1))
        return [self._course(row) for row in islice(found, limit)]

    @property
    def columns(self) -> list[Column]:
        return [one.column for one in self._filters]

    def codes_in(self, question: str) -> list[str]:
        """Return the codes that a question holds, as it spells them."""
        return [question[slice(*span)] for span, _ in self._codes.within(question)]

    def titles_near(self, question: str) -> list[str]:
        """Return the titles that share the most words with a question."""
        titles = dict.fromkeys(map(self._title, self._index.titled(question, _ROWS_NAMED)))
        return list(islice(titles, _TITLES_NAMED))

    def select(self, arguments: Mapping[str, Any], today: datetime.date) -> Selection:
        """Return every course that the arguments of `find_course` ask for, once the gate has admitted them."""
        found = self._on_topic(arguments.get("topic", ""), arguments.get("title"))
        rows, doubtful = self._current(found.rows, arguments, today), set[int]()
        for at, one in enumerate(self._filters):
            cells = {row: self._rows[row][at] for row in rows} if one.is_asked(arguments) else {}
            rows = one.applied(cells, arguments, today) if cells else rows
            doubtful.update(row for row, cell in cells.items() if one.column.is_ordered and not one.held.get(cell))
        kept = [row for row in rows if row not in doubtful]
        courses = map(self._course, kept)
        titles = len(set(map(bare, map(self._title, kept))))
        return Selection(courses, len(kept), titles, len(rows) - len(kept), found.is_partial, found.ignored)

    def _current(self, rows: list[int], arguments: Mapping[str, Any], today: datetime.date) -> list[int]:
        """Return the rows less cancelled sessions and past ones of a course that has more, unless asked for."""
        for at, one in enumerate(self._filters):
            if "status" in kinds(one.column.name) and not one.is_asked(arguments):
                rows = [row for row in rows if bare(self._rows[row][at]) not in listed("cancelled")]
        dated = ((at, one) for at, one in enumerate(self._filters) if one.column.type == "date")
        at, dates = next((pair for pair in dated if "other_date" not in kinds(pair[1].column.name)), (0, None))
        if not dates or dates.column.argument in arguments:
            return rows
        past = {cell for cell, days in dates.held.items() if days and max(map(str, days)) < str(today)}
        running = {self._title(row) for row in rows if self._rows[row][at] not in past}
        return [row for row in rows if self._rows[row][at] not in past or self._title(row) not in running]

    def _on_topic(self, topic: str, title: str | None) -> Found:
        if title is not None:
            return Found([row for row in range(len(self)) if bare(self._title(row)) == bare(title)])
        codes = list(self._codes.within(topic))
        if not codes:
            return self._index.select(topic) if topic else Found(list(range(len(self))))
        rest = topic
        for span, _ in reversed(codes):
            rest = f"{rest[: span[0]]} {rest[span[1] :]}"
        coded, others = list(dict.fromkeys(row for _, rows in codes for row in rows)), self._index.select(rest).rows
        # In "anglais B1", a level only looks like another course's code.
        if others and set(others).isdisjoint(coded) and all(len(topic[slice(*span)]) <= 2 for span, _ in codes):
            return self._index.select(topic)
        return Found(coded, ignored=self._index.lacking(rest, coded))

    def _course(self, row: int) -> dict[str, str]:
        return dict(zip(self._columns, self._rows[row], strict=True))

    def _title(self, row: int) -> str:
        return self._rows[row][self._columns.index(self.title)]

    def _entries(self) -> Iterator[RowText]:
        """Yield the text to index for each row. Prices, durations and links name no subject, so they are left out."""
        title = self._columns.index(self.title)
        others = {at: kinds(column) for at, column in enumerate(self._columns) if at != title}
        tags = [at for at, held in others.items() if "tags" in held]
        rest = [at for at, held in others.items() if not held & {"tags", "price", "duration"}]
        for row in self._rows:
            yield RowText(
                row[title], " ".join(row[at] for at in tags), _ADDRESS.sub("", " ".join(row[at] for at in rest))
            )


@cache
def default() -> Catalogue:
    """Return a catalogue of sixty invented courses, so that the assistant works out of the box."""
    return Catalogue.load(Path(__file__).with_name("courses.csv"))
