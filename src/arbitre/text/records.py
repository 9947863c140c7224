"""Lists of records with like keys, such as an item's variants: what names each record, and what it holds."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from arbitre.text.cells import Cell
from arbitre.text.lexicon import group
from arbitre.text.parser import Document
from arbitre.text.types import Figure, Firmness

PRICE, FORMER = ":price", ":former"
"""The roles of a record's current and old prices. No key holds a colon, and any other column's role is its key."""
_MOST_OPTIONS = 3
_MOST_WORDS = 3

Records = frozenset[int]
"""Some records of a table, by their place in it."""


@dataclass(eq=False)
class Column:
    """The figures that the records hold in one role."""

    role: str
    facts: dict[int, list[Figure]] = field(default_factory=dict)
    """Those of each record. A size has several."""
    by_value: dict[Decimal, set[int]] = field(default_factory=dict)

    @property
    def sample(self) -> Figure:
        return next(iter(self.facts.values()))[0]

    def of(self, records: Records) -> list[Figure]:
        """Return the figures of some records, in the brief's order."""
        return [fact for record in sorted(records) for fact in self.facts.get(record, ())]

    def having(self, values: Iterable[Decimal]) -> Records:
        """Return the records that have any of these values."""
        return frozenset().union(*(self.by_value.get(value, ()) for value in values))


@dataclass(eq=False)
class Table:
    size: int
    options: list[dict[int, Cell]]
    """For each key that names the records, as a size or a colour does, the cell of each."""
    columns: dict[str, Column]
    """The other keys that hold figures, by role."""
    places: dict[Figure, tuple[Column, int]]
    """The column and the record of each of those figures."""

    def name(self, record: int) -> str:
        return ", ".join(option[record].value for option in self.options if record in option)


def tables(document: Document) -> Iterator[Table]:
    """Yield each list of two or more records that open with the same key. Values under dates are no such list."""
    lists: dict[tuple[int, ...], dict[int, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for cell in document.cells:
        if cell.key and cell.value and cell.block and not cell.headers[1].text:
            lists[cell.block[:-1]][cell.block[-1]].append(cell)
    for records in (list(one.values()) for one in lists.values()):
        is_dated = any(figure.dates for figure in stated(records[0][0]))
        if len(records) > 1 and len({cells[0].key for cells in records}) == 1 and not is_dated:
            yield _table(records)


def stated(cell: Cell) -> list[Figure]:
    """Return the figures that a cell firmly states."""
    return [one for one in cell.figures if one.firmness == Firmness.FIRM]


def value_of(figure: Figure) -> Decimal:
    return figure.amounts[0].base


def _table(records: list[list[Cell]]) -> Table:
    keys = _naming_keys(records)
    options = [{at: cell for at, cells in enumerate(records) for cell in cells if cell.key == key} for key in keys]
    table = Table(len(records), options, {}, {})
    for record, cells in enumerate(records):
        held = [one for one in cells if one.key not in keys and one.answer is None and _is_amount(one)]
        roles = _price_roles(held)
        for cell in held:
            role = roles.get(cell, cell.key)
            column = table.columns.setdefault(role, Column(role))
            column.facts[record] = stated(cell)
            for figure in stated(cell):
                column.by_value.setdefault(value_of(figure), set()).add(record)
                table.places[figure] = column, record
    return table


def _naming_keys(records: list[list[Cell]]) -> list[str]:
    """Return the first keys, up to a price, or up to any figure or prose once the records are told apart."""
    keys: list[str] = []
    for cell in max(records, key=len)[:_MOST_OPTIONS]:
        names = {tuple(one.value for one in cells if one.key in keys) for cells in records}
        only_describes = len(names) == len(records) and (stated(cell) or len(cell.value.split()) > _MOST_WORDS)
        if cell.answer is not None or _is_money(cell) or only_describes:
            break
        keys.append(cell.key)
    return keys


def _is_amount(cell: Cell) -> bool:
    """Return whether a cell holds one figure, range or size, as prose does not."""
    figures = stated(cell)
    return bool(figures) and all(one.amounts and (one is figures[0] or one in figures[0].series) for one in figures)


def _is_money(cell: Cell) -> bool:
    return any(one.measures == "money" for one in cell.figures)


def _price_roles(cells: list[Cell]) -> dict[Cell, str]:
    """Return which cell is a record's price, and which its old price. A regular price is old only beside another."""
    other = group("fees") | group("additions") | group("reductions") | {"@deposit"}
    prices = [one for one in cells if _is_money(one) and not one.headers[0].labels & other]
    current = [one for one in prices if "@sale" in one.headers[0].labels]
    current = current or [one for one in prices if not one.headers[0].is_former] or prices
    if len(current) != 1:
        return {}
    return {one: PRICE if one in current else FORMER for one in prices if one in current or len(prices) == 2}
