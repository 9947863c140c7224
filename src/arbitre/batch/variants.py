"""The facts of an item, from the cells of its rows. What differs between its variants stays with each."""

import datetime
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from decimal import ROUND_HALF_UP, Decimal

from arbitre.batch.shop import Option, is_price
from arbitre.brief.confidential import is_private_key
from arbitre.files.sheets import Row
from arbitre.text.markup import unescaped
from arbitre.text.numbers import FINEST
from arbitre.text.offsets import Mapped

Record = dict[str, object]

_NO_OPTION = "Default Title"
_PAIR = re.compile(r"([^:,][^:]{0,200}):([^:]{1,500})(?::\d{0,4}){1,2}(?:,|$)|([^:,]{1,200}):([^:,]{1,500})(?:,|$)")
_PADDED = re.compile(r"(\d+)\.0|(\d+\.\d\d)0+")
_UNROUNDED = re.compile(r"\d{1,12}\.\d{4,12}")
"""PrestaShop keeps six decimals, and shows two."""
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_ZERO = re.compile(r"0(?:[.,]0+)?")


def options(row: Row, first: Row, columns: Iterable[Option]) -> Record:
    """Return a row's options, such as its size. Shopify names them on the item's `first` row alone."""
    shown = (one for one in columns if one.shown is None or row.cells[one.shown] != "0")
    named = ((row.cells[one.name] or first.cells[one.name], row.cells[one.value]) for one in shown)
    return {
        name: unescaped(Mapped.of(value)).text
        for name, value in named
        if name and value not in ("", _NO_OPTION) and not is_private_key(name)
    }


def out_of_season(row: Row, sale: Sequence[Sequence[int]]) -> list[int]:
    """Return the columns of a sale that has ended, or is still to come."""
    days = ["".join(row.cells[index] for index in some)[:10] for some in sale[1:]]
    starts, ends, *_ = *(day if _DAY.fullmatch(day) else "" for day in days), "", ""
    today = datetime.date.today().isoformat()
    return [index for some in sale for index in some] if today < starts or "" < ends < today else []


def pairs(cell: str) -> Record:
    """Return what a cell such as "Material:Linen:0,Origin:France:1" packs."""
    found: Record = {}
    for match in _PAIR.finditer(cell):
        name, value = (one.strip() for one in match.groups() if one is not None)
        if not is_private_key(name):
            found[name] = f"{found[name]}, {value}" if name in found else value
    return found


def as_meant(value: object, label: str) -> object:
    """Return a shop's number without its padding. Where a shop has no weight or old price, it writes 0."""
    if _ZERO.fullmatch(str(value)):
        return None
    if _UNROUNDED.fullmatch(str(value)) and is_price(label):
        return f"{Decimal(str(value)).quantize(FINEST, ROUND_HALF_UP)}"
    padded = _PADDED.fullmatch(value) if isinstance(value, str) else None
    return (padded[1] or padded[2]) if padded else value


def combined(records: Sequence[Record], name: str, *, own: Collection[str], has_parent: bool) -> Record:
    """Return the facts of an item whose rows gave these records, with its variants under `name`.

    The first row is a variant too, unless it is their parent. A key in `own` is a variant's even if no other has it.
    """
    first, others = records[0], [record for record in records[1:] if record]
    if not others:
        return first
    keys = list(
        dict.fromkeys(key for record in (*others, first) for key in record if record is not first or key in own)
    )
    inherited = first if has_parent else {}
    variants = others if has_parent else [first, *others]
    values = {key: [variant.get(key, inherited.get(key)) for variant in variants] for key in keys}
    shared = {key: found[0] for key, found in values.items() if found.count(found[0]) == len(found)}
    # A variant is known by its first values from one week to the next, so its prices come last.
    varying = sorted((key for key in keys if key not in shared), key=is_price)
    distinct = {str(record): record for record in _records(varying, values, len(variants)) if record}
    facts = {key: value for key, value in (first | shared).items() if key not in varying}
    return facts | ({name: list(distinct.values())} if distinct else {})


def _records(keys: Sequence[str], values: Mapping[str, Sequence[object]], count: int) -> Iterator[Record]:
    for at in range(count):
        yield {key: values[key][at] for key in keys if values[key][at] is not None}
