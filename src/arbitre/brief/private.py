"""The columns of a sheet that its owner keeps to themselves."""

import re
from collections import Counter

from arbitre.brief.confidential import is_private_key, is_secret_key
from arbitre.files.sheets import Sheet

_ATTRIBUTE = re.compile(r"attribute? ?(\d+)", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d[\d\s.,]{0,20}")


def private_columns(sheet: Sheet) -> set[int]:
    """Return the columns that a workbook hides, and those of costs, margins, suppliers, stock or internal notes."""
    names = sheet.columns
    # In JSON, "supplier.email" is private for its parent, and "pricing.cost" for itself.
    keys = [(name, *name.split(".")) for name in names]
    found = {index for index, some in enumerate(keys) if any(is_private_key(one) or is_secret_key(one) for one in some)}
    found |= sheet.hidden | private_attributes(sheet)
    if any(is_private_key(name, "price") for index, name in enumerate(names) if index not in found):
        found |= {index for index, some in enumerate(keys) if is_private_key(some[-1], "cost")}
    doubtful = {index for index, some in enumerate(keys) if is_private_key(some[-1], "numeric")}
    lead: Counter[int] = Counter()
    for row in sheet.rows() if doubtful else ():
        lead.update({index: 1 if _NUMBER.fullmatch(row.cells[index]) else -1 for index in doubtful if row.cells[index]})
    # One "n/a" must not make a column public.
    return found | {index for index in doubtful if lead[index] >= 0}


def private_attributes(sheet: Sheet) -> set[int]:
    """Return the columns of each numbered attribute that a row calls a cost or a supplier, as in WooCommerce."""
    slots = {index: found[1] for index, name in enumerate(sheet.columns) if (found := _ATTRIBUTE.search(name))}
    labels = [index for index in slots if re.search(r"\b(name|nom)\b", sheet.columns[index], re.IGNORECASE)]
    named = {(slots[index], row.cells[index]) for row in sheet.rows() for index in labels} if labels else set()
    private = {slot for slot, label in named if is_private_key(label)}
    return {index for index, slot in slots.items() if slot in private}
