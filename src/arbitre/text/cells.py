"""Keys and their values, in "key: value" lines and in tables, and what each key does to the figures under it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from arbitre.text.headers import Header, read_header
from arbitre.text.lexicon import Lexicon, dimension_of, group
from arbitre.text.normalize import Span
from arbitre.text.numbers import FINEST, tokenize
from arbitre.text.qualifiers import ONCE, PERIODS, read_rate
from arbitre.text.types import MONEY, ONE, Amount, Figure

_KEY = re.compile(
    r"([ \t]*)([-*•] ?)?"
    r"(?:(?=[^:]{1,150}+:)((?:\w{2,4}\. )?[^:\n.!?]{1,70}?(?:\.(?! [A-Z])[^:\n.!?]{0,20}){0,3}(?: ?\?)?):(?=\s|$))?"
)
"""An indent, a bullet and a key. A full stop in a key must shorten a word, as in "Dim. L x H"."""
_TABLE_CELL = re.compile(r"[^|]+")
_HEADING = re.compile(r"[^\W\d_]+(?: [^\W\d_]+){0,2}")
"""A line of a few words is a key to the items below it."""
_LONGEST_NAME = 40
_SHORT_VALUE = 24
_DEEPEST = 3
_FEW = 8
_NEIGHBOURS = 40
"""How many cells to either side a column of units may speak of."""


@dataclass(slots=True, eq=False)
class Cell:
    """A line's value, or a cell of a table. A line of prose is one with no key."""

    key: str
    value: str
    span: Span
    """That of the value."""
    headers: list[Header]
    """Its own header, then those above it."""
    block: tuple[int, ...] = ()
    """Where each line that it is nested under starts."""
    figures: list[Figure] = field(default_factory=list)
    answer: bool | None = None
    """It is set if the value is a yes or a no."""
    top: Span | None = None
    """In a table, that of the cell at the top of its column."""


def read_cells(text: str, figures: list[Figure], lexicon: Lexicon) -> list[Cell]:
    """Return the cells of a text, having given each figure what its keys say. A flag's 0 or 1 leaves `figures`."""
    cells = list(_cells(text, lexicon))
    waiting = figures[::-1]
    for cell in cells:
        while waiting and waiting[-1].span[0] < cell.span[1]:
            if (figure := waiting.pop()).span[1] > cell.span[0]:
                cell.figures.append(figure)
        cell.answer = _answer(cell, lexicon) if cell.key else None
        for figure in cell.figures:
            _apply(cell, figure)
    for at, cell in enumerate(cells):
        if cell.key and cell.headers[0].qualifies and not cell.figures and len(cell.value) < _SHORT_VALUE:
            _qualify_neighbours(cell, cells[max(at - _NEIGHBOURS, 0) : at + _NEIGHBOURS], lexicon)
    flags = {one for cell in cells if cell.answer is not None and len(cell.value) == 1 for one in cell.figures}
    figures[:] = [figure for figure in figures if figure not in flags]
    return cells


def _cells(text: str, lexicon: Lexicon) -> Iterator[Cell]:
    above: list[tuple[int, int, Header]] = []
    for is_row, run in groupby(re.finditer(".+", text), lambda line: "|" in line[0] and ": " not in line[0]):
        lines = list(run)
        if is_row and len(lines) > 1:
            yield from _table(lines, lexicon)
            continue
        for line in lines:
            match = _KEY.match(line[0])
            assert match, "every part of the pattern is optional"
            indent, key, value = len(match[1]) + bool(match[2]), match[3] or "", line[0][match.end() :].strip()
            # The later lines of a record's value are not indented, and do not end the record.
            runs_on = not key and not match[1] and len(above) > 1 and not above[-1][2].text and above[-1][0] > 1
            while above and above[-1][0] >= indent and not runs_on:
                above.pop()
            own, end = read_header(key, lexicon), line.start() + len(line[0].rstrip())
            headers = [own, *(header for *_, header in reversed(above[-_DEEPEST:]))]
            yield Cell(key.strip(), value, (end - len(value), end), headers, tuple(start for _, start, _ in above))
            if runs_on:
                continue
            if not value or (match[2] and not key):
                above.append((indent, line.start(), own))
            elif not key and _HEADING.fullmatch(value):
                above.append((indent, line.start(), read_header(value, lexicon)))
            elif above and "@name" in own.labels and len(value) <= _LONGEST_NAME:
                # In a list of records, "name: Basic" tells what the lines beside it are about.
                depth, start, record = above[-1]
                above[-1] = depth, start, replace(record, labels=record.labels | read_header(value, lexicon).labels)


def _table(lines: list[re.Match[str]], lexicon: Lexicon) -> Iterator[Cell]:
    """Yield each cell under the start of its row and, unless the first row holds values, the top of its column."""
    rows = [list(_TABLE_CELL.finditer(line.string, *line.span())) for line in lines]
    tops = [] if len(rows[0]) == 2 and re.search(r"\d", rows[0][1][0]) else [one[0].strip() for one in rows[0]]
    for row in rows:
        # An empty corner leaves the first row a cell short.
        for place, cell in enumerate(row, len(tops) - len(row)):
            keys = [row[0][0].strip()] * (cell is not row[0]) + tops[place : place + 1] * (row is not rows[0])
            headers = [read_header(key, lexicon) for key in keys or [""]]
            top = rows[0][place].span() if 0 <= place < len(tops) and row is not rows[0] else None
            yield Cell(keys[0] if keys else "", cell[0].strip(), cell.span(), headers, top=top)


def _answer(cell: Cell, lexicon: Lexicon) -> bool | None:
    """Return the yes or the no that opens the value. A 0 or a 1 is one unless its key counts or measures something."""
    if cell.value in ("0", "1"):
        return (
            cell.value == "1" if cell.headers[0].is_flag or (cell.headers[0].may_be_flag and not cell.block) else None
        )
    opening = re.match(r"[^\W\d_]{1,5}(?=$|\s*[,(.;]| [-–])", cell.value)
    return lexicon.answers.get(opening[0].lower()) if opening else None


def _apply(cell: Cell, figure: Figure) -> None:
    opening, own = cell.figures[0], cell.headers[0]
    opens = figure is opening or opening in figure.series
    # In "Battery: 5 kWh, £2,700" the key names the price as it does the capacity.
    before = (one for one in cell.figures[:_FEW] if one.first < figure.first)
    leads = opens or bool(figure.nouns) or not any(one.kinds & figure.kinds for one in before)
    for key in cell.headers if figure.sentence == opening.sentence else cell.headers[1:]:
        if leads or key is not own:
            figure.near |= key.labels
        else:
            figure.wide |= key.labels
        if figure.dates:
            continue
        if opens and figure.measures == "count" and not figure.nouns:
            figure.is_keyed |= bool(key.labels) and len(cell.value) < _SHORT_VALUE
            if key.unit and not figure.ordinal:
                _measure(figure, key.unit)
            elif key.nouns and len(cell.value) < _SHORT_VALUE and key is own:
                figure.nouns, figure.surely_counts = key.nouns, True
            elif dimension_of(key.labels) == {"money"} or "tax" in key.basis or _is_a_fee(figure, key):
                figure.values = (*(one._replace(unit=MONEY) for one in figure.amounts), *figure.values)
        if opens and key.bound and not figure.bound and not figure.edge:
            figure.bound = key.bound
        if opens and not figure.per & (PERIODS | {ONCE}):
            figure.per |= key.per
        if figure.measures == "money" or (opens and not figure.surely_counts):
            figure.basis = key.basis | figure.basis
        figure.is_former |= opens and key.is_former
    if figure.is_size and len(own.axes) == len(figure.series):
        figure.near = figure.near.difference(*own.axes) | own.axes[figure.series.index(figure)]


def _is_a_fee(figure: Figure, key: Header) -> bool:
    """Return whether a bare number under a key such as "Delivery" has cents, and so counts no days."""
    return bool(key.labels & group("fees")) and figure.amounts[0].step == FINEST


def _measure(figure: Figure, one: Amount) -> None:
    """Give a bare figure its unit. `one` is what 1 stands for."""
    numbers = [amount for amount in figure.amounts if not amount.unit]
    figure.values = tuple(Amount(bare.number * one.number, one.unit, bare.step * one.number) for bare in numbers)


def _qualify_neighbours(cell: Cell, others: Sequence[Cell], lexicon: Lexicon) -> None:
    """Apply a currency, a unit, a period or a tax basis that has a column of its own."""
    tokens = tokenize(cell.value.lower().replace("_", " "), lexicon)
    unit, basis = lexicon.units.at(tokens, 0), lexicon.bases.at(tokens, 0)
    rate = read_rate(tokens, 0, lexicon, priced=True)
    per = rate[0] if rate else frozenset([f"@{unit.meaning.name}"]) & PERIODS if unit else frozenset()
    measures = unit.meaning.measures if unit else "money"
    for figure in (figure for one in _spoken_of(cell, others, measures, bool(per)) for figure in one.figures):
        if figure.measures == "money" and not figure.per & PERIODS:
            figure.per |= per
        if figure.measures == "money" and basis:
            figure.basis.setdefault(*basis.meaning)
        is_bare = figure.amounts and not figure.amounts[-1].unit and not figure.surely_counts
        if unit and is_bare and (measures == "money" or figure.measures != "money"):
            _measure(figure, Amount(ONE, unit.meaning))


def _spoken_of(cell: Cell, others: Sequence[Cell], measures: str, is_period: bool) -> list[Cell]:
    """Return the cells whose keys are most like that of a column of units, or else the one before it."""
    kinds = {measures, "money"} if is_period else {measures}
    scores = {}
    for other in others:
        words = frozenset().union(*(header.labels for header in other.headers))
        known = dimension_of(words)
        if other.figures and other.block[: len(cell.block)] == cell.block and (not known or known & kinds):
            shared = len(other.headers[0].labels & cell.headers[0].labels)
            scores[other] = 0 if not known and measures == "money" else shared + bool(known)
    if best := max(scores.values(), default=0):
        return [other for other, score in scores.items() if score == best or (measures == "money" and score)]
    before = [other for other in scores if other.span < cell.span]
    return list(scores) if cell.block else before[-1:] or list(scores)[:1]
