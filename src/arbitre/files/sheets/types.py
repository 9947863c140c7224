"""What every format is read into, and the limits that they share."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from arbitre.errors import FileError
from arbitre.languages.messages import message
from arbitre.serialize import Json

MAX_BYTES = 500_000_000
"""The largest file, the largest workbook once unpacked, and the most text in all of a sheet's cells."""
MAX_ROWS = 1_048_576
"""Excel's own limit."""
MAX_COLUMNS = 2_000
MAX_CELLS = 20_000_000
MAX_CELL = 100_000
"""Characters."""
MAX_LINE = 4_000_000
"""Characters on one line of a text file."""

MARK = "#FDE3E1"
"""The colour of a marked row."""

Format = Literal["csv", "xlsx", "ods", "jsonl", "json"]
EXTENSIONS: Mapping[str, Format] = {
    ".csv": "csv",
    ".tsv": "csv",
    ".xlsx": "xlsx",
    ".ods": "ods",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
}


@dataclass(frozen=True)
class Dialect:
    """How a sheet was saved."""

    format: Format
    delimiter: str = ","
    encoding: str = "utf-8"
    newline: str = "\r\n"

    @property
    def extension(self) -> str:
        return ".tsv" if self.format == "csv" and self.delimiter == "\t" else f".{self.format}"


@dataclass(frozen=True, slots=True)
class Value:
    """What a cell holds when that is not text, so that a copy of the sheet keeps its numbers, dates and lists."""

    data: Json
    format: str = ""
    """Excel's number format, if it has one. A date is then a count of days, as in Excel."""


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    """The number that a spreadsheet shows; the line in JSON Lines; the rank in a JSON array."""
    cells: tuple[str, ...]
    """Each as a person reads it: `007`, `20%`, `89.50 €`, and dates as `2027-03-01`."""
    values: Mapping[int, Value] = field(default_factory=dict)
    """The cells that hold something other than text, by their index."""


class Area(NamedTuple):
    """Cells that are merged, or that one formula fills. Rows are given by their number, columns by their index."""

    top: int
    left: int
    bottom: int
    right: int
    is_formula: bool = False


@dataclass(frozen=True)
class Origin:
    """Where a table stands in its file, so that cells can be written back."""

    checksum: int = 0
    encoding: str = "utf-8"
    header_row: int = 0
    last_row: int = 0
    """The last that holds anything, be it left out."""
    keys: tuple[tuple[str, ...], ...] = ()
    """In JSON, the keys that lead to each column."""
    tab: str = ""
    part: str = ""
    """The member of the archive that holds the tab."""
    other_tabs: tuple[str, ...] = ()
    areas: frozenset[Area] = frozenset()


@dataclass
class Tab:
    """One tab of a workbook. What follows `rows` is known only once they have been read."""

    title: str
    visible: bool
    part: str = ""
    rows: Iterator[Row] = field(init=False)
    hidden: set[int] = field(default_factory=set)
    """The indexes of its hidden columns."""
    hidden_rows: int = 0
    first_hidden_row: int = 0
    lacks_currency: set[int] = field(default_factory=set)
    """The columns that show amounts in the currency of whichever computer opens the file."""
    uncalculated: str | None = None
    """The place of a formula that has no result, such as `B2`."""
    areas: set[Area] = field(default_factory=set)

    def hide_row(self, number: int) -> None:
        self.hidden_rows, self.first_hidden_row = self.hidden_rows + 1, self.first_hidden_row or number


def too_many_columns(name: str, number: int) -> FileError:
    return FileError(message("sheets.many_columns", name=name, number=number, limit=MAX_COLUMNS))


def too_many_rows(name: str) -> FileError:
    return FileError(message("sheets.many_rows", name=name, limit=MAX_ROWS))


def too_many_cells(name: str) -> FileError:
    return FileError(message("sheets.many_cells", name=name, cells=MAX_CELLS, characters=MAX_BYTES))


def cell_too_long(name: str, number: int) -> FileError:
    return FileError(message("sheets.long_cell", name=name, number=number, limit=MAX_CELL))


Cell = tuple[str, Value | None]


class Merges:
    """A cell that is merged downwards is repeated in each of its rows."""

    def __init__(self) -> None:
        self._bottoms: dict[tuple[int, int], int] = {}
        self._open: dict[int, tuple[int, Cell]] = {}

    def add(self, top: int, column: int, bottom: int) -> None:
        if bottom > top:
            self._bottoms[top, column] = bottom

    def row(self, number: int, filled: dict[int, Cell]) -> Row:
        """Return the row made of the `filled` cells and of those merged into it from above."""
        self._open = {column: merge for column, merge in self._open.items() if merge[0] >= number}
        for column, cell in filled.items():
            if bottom := self._bottoms.pop((number, column), None):
                self._open[column] = bottom, cell
        cells = {column: cell for column, (_, cell) in self._open.items()} | filled
        texts = tuple(cells[index][0] if index in cells else "" for index in range(max(cells) + 1))
        return Row(number, texts, {index: value for index, (_, value) in cells.items() if value})


@dataclass(frozen=True)
class Table:
    """A sheet to write."""

    headers: tuple[str, ...]
    columns: tuple[str, ...]
    """Distinct names, for the formats that need them."""
    rows: Iterable[tuple[Row, bool]]
    """Each with whether to mark it, where the format has colour."""
    wide: frozenset[int] = frozenset()
    """The columns that hold prose."""
    hidden: frozenset[int] = frozenset()
    """The columns to hide, where the format can. What the input hid thus stays private if the output is read again."""
