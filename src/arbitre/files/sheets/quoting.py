"""Lines into cells. Exports double their quotes, put a backslash before them, or give them no meaning at all."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from arbitre.files.sheets.layout import kind_of
from arbitre.files.sheets.types import MAX_CELL
from arbitre.languages.messages import message

_ESCAPE = re.compile(r'\\([\\"])')
_QUOTE = "\ud800"
"""Stands for an escaped quote. No decoded file holds half a character."""
_WRAPPED = re.compile(r' *"((?:[^"]|"")*+)"\s*')


Rule = Literal["doubled", "backslashed", "literal"]


class Record(NamedTuple):
    cells: list[str]
    quoted: bool
    """Whether its lines hold a quote."""
    fault: str = ""
    """Why it cannot be read for sure."""
    loose: bool = False
    """Whether text follows a closing quote, as in `"Tern" kettle`. A spreadsheet drops those quotes."""


def rule_of(lines: Callable[[], Iterator[str]], delimiter: str) -> Rule:
    """Return the rule for quotes that leaves the fewest of them broken."""
    quotes = {'\\"' in line.replace("\\\\", "") for line in lines() if '"' in line}
    # In a tie the first wins.
    rules: list[Rule] = ["backslashed", "doubled"] if True in quotes else ["doubled"]
    if quotes and delimiter == "\t":
        rules.append("literal")
    return min(rules, key=lambda rule: _broken(read_records(lines(), delimiter, rule))) if rules[1:] else "doubled"


def read_records(lines: Iterable[str], delimiter: str, rule: Rule) -> Iterator[Record]:
    """Return the records. No line is taken before the record that it belongs to is asked for."""
    return {"doubled": _doubled, "backslashed": _backslashed, "literal": _literal}[rule](lines, delimiter)


def write_cell(text: str, delimiter: str, rule: Rule, *, quoted: bool = False) -> str:
    """Return the cell that reads as `text` under the rule. It has quotes if it needs them, or if `quoted`."""
    if rule == "backslashed":
        text = text.replace("\\", "\\\\")
    if rule == "literal":
        needs_quotes = text.lstrip(" ").startswith('"') and ('""' in text or bool(_WRAPPED.fullmatch(text)))
    else:
        # A TSV is often split on its tabs, and then quotes around a cell would be part of it.
        has_quote = text.startswith('"') if delimiter == "\t" else '"' in text
        needs_quotes = has_quote or text.startswith(" ") or delimiter in text or "\n" in text
    if not (quoted or needs_quotes):
        return text
    return '"' + text.replace('"', '\\"' if rule == "backslashed" else '""') + '"'


def _broken(records: Iterable[Record]) -> int:
    """Return how many records with quotes are faulty, or not of the usual width."""
    widths: Counter[int] = Counter()
    quoted: Counter[int] = Counter()
    faults = 0
    for record in records:
        if record.fault or record.loose:
            faults += 1
        elif any(record.cells):
            widths[len(record.cells)] += 1
            quoted[len(record.cells)] += record.quoted
    usual = max(widths, key=widths.__getitem__, default=0)
    return faults + quoted.total() - quoted[usual]


def _doubled(lines: Iterable[str], delimiter: str) -> Iterator[Record]:
    pending: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            pending.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        pending.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield _mended(pending, delimiter, error)
        else:
            swallows = len(pending) > 1 and _swallows(cells, delimiter)
            yield Record(
                cells,
                '"' in pending[0],
                message("sheets.closed_later", unclosed=message("sheets.unclosed")) if swallows else "",
            )


def _mended(lines: list[str], delimiter: str, error: csv.Error) -> Record:
    """Return a record with stray quotes. They are a fault across lines, where they would swallow rows."""
    if "field limit" in str(error):
        return Record([], True, message("sheets.unclosed_or_long", unclosed=message("sheets.unclosed"), limit=MAX_CELL))
    other = re.escape(delimiter)
    cell = rf' *+(?:"(?:[^"]|"")*+"[^"{other}]*+|(?!")[^{other}]*+)'
    if len(lines) > 1 or not re.fullmatch(rf"{cell}(?:{other}{cell})*+", lines[0]):
        return Record([], True, message("sheets.unclosed"))
    return Record(next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True)), True, loose=True)


def _swallows(cells: list[str], delimiter: str) -> bool:
    """Return whether a cell is the end of one row and the start of another, which two stray quotes have joined."""
    for index, cell in enumerate(cells):
        first, *rest = re.split(r"[\r\n]+", cell)
        # Whoever doubles the quotes inside a cell has closed it on purpose.
        if not rest or len(cells) < 2 or '"' in cell:
            continue
        upper, lower = cells[:index] + first.split(delimiter), rest[-1].split(delimiter) + cells[index + 1 :]
        if len(upper) != len(cells) or len(lower) != len(cells):
            continue
        # Prose has a space after its commas, and one comma alone may be chance, unless an inch mark follows it.
        is_prose = f"{delimiter} " in cell or not (cell.count(delimiter) > 1 or cell[-1:].isdigit())
        others = [pair for column, pair in enumerate(zip(upper, lower, strict=True)) if column != index and all(pair)]
        are_alike = sum(kind_of(one) != kind_of(other) for one, other in others) * 3 <= len(others)
        if delimiter == "\t" or (are_alike and not is_prose):
            return True
    return False


def _backslashed(lines: Iterable[str], delimiter: str) -> Iterator[Record]:
    """Yield the records. The csv module's own escape would also take the backslash out of paths."""
    plain = (_ESCAPE.sub(lambda found: found[1].replace('"', _QUOTE), line) for line in lines)
    for record in _doubled(plain, delimiter):
        yield record._replace(cells=[cell.replace(_QUOTE, '"') for cell in record.cells])


def _literal(lines: Iterable[str], delimiter: str) -> Iterator[Record]:
    """Yield a record a line, as in a product feed. A quote is an inch mark, unless a pair encloses the cell."""
    for line in lines:
        cells = line.rstrip("\r\n").split(delimiter)
        # Doubled quotes in a cell that no pair encloses show a quoted cell cut in two.
        is_cut = any('""' in cell and not _WRAPPED.fullmatch(cell) for cell in cells)
        yield Record([_unwrapped(cell) for cell in cells], '"' in line, message("sheets.unclosed") if is_cut else "")


def _unwrapped(cell: str) -> str:
    return found[1].replace('""', '"') if (found := _WRAPPED.fullmatch(cell)) else cell
