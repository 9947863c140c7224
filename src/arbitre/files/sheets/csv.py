"""CSV and TSV."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import BinaryIO

from arbitre.errors import FileError
from arbitre.files.sheets.lines import read_lines
from arbitre.files.sheets.quoting import read_records, rule_of
from arbitre.files.sheets.types import Dialect, Row
from arbitre.languages.messages import message

# The comma comes last and so loses a tie: it is the one that also stands in prose and in French prices.
_DELIMITERS = "\t;|,"
_DECLARED = re.compile(r'"?sep=([\t;|,])"?\s*', re.IGNORECASE)
_GUARDED = re.compile(r"'(?=[=+\-@])")
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
_SAMPLE = 200


def sniff(file: BinaryIO, encoding: str, name: str) -> Dialect:
    sample = list(islice(read_lines(file, encoding, name), _SAMPLE))
    first = sample[0] if sample else ""
    newline = "\n" if first.endswith("\n") and not first.endswith("\r\n") else "\r\n"
    if declared := _DECLARED.fullmatch(first):
        return Dialect("csv", declared[1], encoding, newline)
    # A quote after a backslash may close its cell, or be part of it.
    readings = (sample, [line.replace('\\"', "") for line in sample])
    scores = {delimiter: max(_regularity(lines, delimiter) for lines in readings) for delimiter in _DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    if _is_one_column(sample, best):
        return Dialect("csv", next((other for other in ";\t" if other not in "".join(sample)), best), encoding, newline)
    usual = "\t" if name.lower().endswith(".tsv") else ","
    return Dialect("csv", best if scores[best][0] else usual, encoding, newline)


def _is_one_column(sample: list[str], delimiter: str) -> bool:
    """Return whether the commas are those of prose. A French Excel writes a single column with no quotes."""
    if delimiter != "," or len(sample) < 2 or "," in sample[0] or sample[0].startswith("#"):
        return False
    rest = "".join(sample[1:])
    in_prose = "," in rest and not re.search(r"\D,\S|,[^\s\d]", rest)
    return in_prose and bool(sample[0].strip() and sample[1].strip())


def _regularity(sample: list[str], delimiter: str) -> tuple[int, int]:
    """Return how many rows split into the same number of cells, and how many follow a first row that splits at all.

    Rows count from the first of that width, so that a character found in every row but the header scores lower.
    """
    try:
        rows = [row for row in csv.reader(sample, delimiter=delimiter, skipinitialspace=True) if any(row)]
    except csv.Error:
        return 0, 0
    widths = [len(row) for row in rows]
    common = Counter(width for width in widths if width > 1).most_common(1)
    if not common:
        return 0, 0
    # Some programs drop the empty cells that end a row.
    fitting = sum(1 < width <= widths[0] for width in widths)
    return max(common[0][1], fitting), widths[0] == common[0][0]


def read_rows(file: BinaryIO, dialect: Dialect, name: str) -> Iterator[Row]:
    def lines() -> Iterator[str]:
        return undeclared(read_lines(file, dialect.encoding, name))

    rule = rule_of(lines, dialect.delimiter)
    for number, record in enumerate(read_records(lines(), dialect.delimiter, rule), 1):
        if record.fault:
            raise FileError(message("sheets.open_quote", name=name, number=number, fault=record.fault))
        yield Row(number, tuple(map(_unguarded, record.cells)))


def undeclared(lines: Iterable[str]) -> Iterator[str]:
    """Return the lines but for a first one such as `sep=;`, which is no row."""
    return (line for index, line in enumerate(lines) if index or not _DECLARED.fullmatch(line))


def _unguarded(cell: str) -> str:
    """Undo the two ways in which exports, ours included, keep a spreadsheet from interpreting a cell."""
    if _GUARDED.match(cell):
        return cell[1:]
    return kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else cell
