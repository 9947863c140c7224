"""Rows of a CSV that have fewer or more cells than the others.

Some programs drop the empty cells that end a row, which is harmless. A cell lost or split anywhere else puts each later
value under the wrong header. What the other rows hold in each column tells the two apart.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from arbitre.errors import FileError
from arbitre.files.sheets.layout import kind_of, last_filled
from arbitre.files.sheets.types import Row
from arbitre.languages.messages import message

_FEWEST_IN_HABIT = 3
_ROWS_PER_HABIT = 5
"""Uneven rows are the habit of a program, and no slip, when there are that many and they make one row in five."""


class Widths:
    """How many cells the rows have, empty ones included."""

    def __init__(self, header: Row, name: str, delimiter: str) -> None:
        self._header = header
        self._named = last_filled(header)
        self._name = name
        self._delimiter = delimiter
        self._counts: Counter[int] = Counter()
        self._end_empty: set[int] = set()

    def add(self, row: Row) -> None:
        if last_filled(row) > len(self._header.cells):
            raise FileError(
                message(
                    "sheets.wide_row",
                    name=self._name,
                    number=row.number,
                    cells=last_filled(row),
                    header=self._header.number,
                    columns=len(self._header.cells),
                    delimiter=self._delimiter,
                )
            )
        self._counts[len(row.cells)] += 1
        if not row.cells[-1]:
            self._end_empty.add(len(row.cells))

    def require_aligned(self, rows: Callable[[], Iterator[Row]], columns: Sequence[str], notes: list[str]) -> None:
        """Refuse a row whose values may stand under the wrong headers. `rows` is read only if some are uneven."""
        # Some programs end the header with a delimiter, or every row but the header.
        whole = Counter([len(self._header.cells)]) + Counter(
            {n: c for n, c in self._counts.items() if n >= self._named}
        )
        usual = whole.most_common(1)[0][0]
        short = sum(count for width, count in self._counts.items() if width < usual)
        long = self._counts.total() - short - self._counts[usual]
        if not short and not long:
            return
        kinds: defaultdict[int, set[str]] = defaultdict(set)
        for row in rows():
            if len(row.cells) == usual:
                for index, cell in enumerate(row.cells):
                    kinds[index].update([kind_of(cell), _finer_kind(cell)] if cell else [])
        drops = self._is_habit(short) and (usual > self._named or not self._end_empty)
        for row in rows():
            missing = usual - len(row.cells)
            if not missing or len(row.cells) == last_filled(row) >= self._named:
                continue
            if (place := _doubtful(row, missing, kinds, drops if missing > 0 else self._is_habit(long))) is not None:
                raise self._uneven(row, usual, row.cells[place], columns[place])
        if any(width < self._named for width in self._counts):
            notes.append(message("sheets.short_rows"))

    def _is_habit(self, count: int) -> bool:
        return count >= _FEWEST_IN_HABIT and count * _ROWS_PER_HABIT >= self._counts.total()

    def _uneven(self, row: Row, usual: int, cell: str, column: str) -> FileError:
        if len(row.cells) < usual:
            fix = message("sheets.add_delimiter", delimiter=self._delimiter)
        else:
            fix = message("sheets.extra_delimiter", delimiter=self._delimiter)
        return FileError(
            message(
                "sheets.uneven",
                name=self._name,
                number=row.number,
                count=len(row.cells),
                usual=usual,
                cell=cell[:40],
                column=column,
                fix=fix,
            )
        )


def _finer_kind(cell: str) -> str:
    """Return the kind of the cell, with a sentence told from a name."""
    return "prose" if cell.count(" ") > 3 else kind_of(cell)


def _doubtful(row: Row, missing: int, kinds: dict[int, set[str]], habit: bool) -> int | None:
    """Return the index of a cell that may be another column's: one that is unlike its own, or else the last."""
    last = last_filled(row) - 1
    for index, cell in enumerate(row.cells):
        others = range(index + 1, index + missing + 1) if missing > 0 else range(max(index + missing, 0), index)
        if not cell:
            continue
        kind = kind_of(cell)
        is_unlike = kind not in kinds[index] and (bool(kinds[index]) or not habit)
        if _finer_kind(cell) in kinds[index]:
            kind = _finer_kind(cell)
        # Whichever cell was lost or split, the last one has moved.
        may_have_moved = is_unlike or (index == last and not habit)
        if may_have_moved and any(
            kind in kinds[other] if kinds[other] else is_unlike and not habit for other in others
        ):
            return index
    return None if habit or any(kinds.values()) else last
