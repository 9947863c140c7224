"""A catalogue's rows, and the choice among them by topic, code and column."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

from arbitre import languages
from arbitre.text.normalize import bare
from arbitre.tools.catalogue.codes import Codes
from arbitre.tools.catalogue.columns import is_code, kinds
from arbitre.tools.catalogue.filters import Column, filters_of
from arbitre.tools.catalogue.index import CourseIndex, Found, RowText
from arbitre.tools.catalogue.vocabulary import Phrase, listed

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


class Table:
    def __init__(self, columns: Sequence[str], rows: list[tuple[str, ...]], title: str) -> None:
        self._columns, self._rows, self.title = tuple(columns), rows, title
        sample = self._rows[:: max(len(self._rows) // 50, 1)]
        language = languages.detect(" ".join(" ".join(row)[:300] for row in (columns, *sample)))
        self._index = CourseIndex(self._entries(), language)
        self._filters = filters_of(self._columns, self._rows, self.title, language)
        coded = [at for at, column in enumerate(columns) if is_code(column, [row[at] for row in sample if row[at]])]
        self._codes = Codes((self._title(at), [row[one] for one in coded]) for at, row in enumerate(self._rows))

    def __len__(self) -> int:
        return len(self._rows)

    def find(self, topic: str, limit: int) -> list[dict[str, str]]:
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
