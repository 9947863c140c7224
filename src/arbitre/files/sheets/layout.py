"""Which rows of a table are its title, its header and its units."""

import re
from collections.abc import Sequence
from itertools import zip_longest

from arbitre.files.sheets.types import Row
from arbitre.languages.messages import message

SAMPLE = 50
"""How many rows are looked at."""

_LONGEST_TITLE = 5
NUMERIC = re.compile(r"[-+(€$£ ]{0,3}\d")
_YEAR = re.compile(r"(19|20)\d\d")
_KINDS = {
    "date": re.compile(r"\d{1,4}[/.-]\d\d?[/.-]\d{2,4}"),
    "amount": re.compile(r"-?[€$£] ?\d|-?\d[\d\s.,]{0,20}([€$£]|EUR|GBP|USD)"),
    "number": NUMERIC,
    "link": re.compile(r"https?://"),
}
_SETTING = re.compile(r"\b(attributeRow|dataRow)=(\d{1,2})\b")
_UNIT = re.compile(r"[(\[]?([^\d\s()\[\]]{1,8}( \w{2,3})?)[)\]]?")


def kind_of(cell: str) -> str:
    """Return the kind of value that the cell starts with."""
    return next((kind for kind, pattern in _KINDS.items() if pattern.match(cell)), "text")


def last_filled(row: Row) -> int:
    """Return how many cells the row has, without the empty ones that end it."""
    return next(index for index in range(len(row.cells), 0, -1) if row.cells[index - 1])


def split(sample: list[Row], notes: list[str]) -> tuple[list[Row], dict[int, str], list[Row]]:
    """Return the header's rows, the names that they give, and the rows below."""
    if given := _declared(sample):
        header = sample[given[0]]
        notes.append(message("sheets.declared_header", number=header.number))
        return [header], dict(enumerate(header.cells)), sample[given[1] :]
    start, end, names = _header(sample)
    first = sample[start].number
    if end > start + 1:
        key = "sheets.two_headers" if end == start + 2 else "sheets.three_headers"
        notes.append(message(key, first=first, last=sample[end - 1].number))
    if start:
        notes.append(message("sheets.low_header", number=first))
    if rival := _after_gap(sample[start:]):
        notes.append(message("sheets.rival_header", number=first, rival=sample[start + rival].number))
    return sample[start:end], names, sample[end:]


def _header(sample: list[Row]) -> tuple[int, int, dict[int, str]]:
    """Return where the header's one to three rows start and end, and the names that they give."""
    found = _find_header(sample)
    for height in (3, 2):
        for start in range(max(found - height + 1, 0), min(found, len(sample) - height) + 1):
            names = dict(enumerate(sample[start + height - 1].cells))
            for index in reversed(range(start, start + height - 1)):
                names = names and _joined(sample[index], Row(sample[index + 1].number, tuple(names.values())))
            if names:
                return start, start + height, names
    return found, found + 1, dict(enumerate(sample[found].cells))


def _declared(rows: Sequence[Row]) -> tuple[int, int] | None:
    """Return the indexes of the header and of the first item, if an Amazon template's line of settings gives them."""
    if not any(cell.startswith(("TemplateType=", "settings=")) for cell in rows[0].cells):
        return None
    settings = {"attributeRow": "3"} | dict(_SETTING.findall(" ".join(rows[0].cells)))
    numbers = [row.number - rows[0].number + 1 for row in rows]
    if (header := int(settings["attributeRow"])) not in numbers:
        return None
    first = max(int(settings.get("dataRow", 0)), header + 1)
    return numbers.index(header), sum(number < first for number in numbers)


def _find_header(rows: Sequence[Row]) -> int:
    """Return the index of the row that names the columns. What stands above it is narrower, and set apart."""
    widths = [1 if is_form(row) else count_filled(row) for row in rows]
    for index in range(1, len(rows)):
        above = max(widths[:index])
        if widths[index] <= above:
            continue
        gap = rows[index].number > rows[index - 1].number + 1
        set_apart = gap or above * 2 <= widths[index] or _heads_numbers(rows, index)
        if (
            set_apart
            and _are_names(rows[index])
            and not _is_first_item(rows, index)
            and widths[index] * 2 > max(widths)
        ):
            return index
        if above * 2 > max(widths):
            break
    # A title as wide as the table shows by the gap below it, and then by words that head a column of numbers.
    index = _after_gap(rows)
    return index if index and _has_no_number(rows[:index]) and rows[index + 1].number == rows[index].number + 1 else 0


def _after_gap(rows: Sequence[Row]) -> int:
    """Return the index of the row after the first gap if it looks like a header, or else 0."""
    for index in range(1, min(len(rows), _LONGEST_TITLE + 1)):
        if rows[index].number > rows[index - 1].number + 1:
            return index if _are_names(rows[index]) and _heads_numbers(rows, index) else 0
    return 0


def _has_no_number(title: Sequence[Row]) -> bool:
    """Return whether the rows below the first are free of the numbers that items would have. A date is no such."""
    return not any(kind_of(cell) in ("number", "amount") for row in title[1:] for cell in row.cells)


def _joined(upper: Row, lower: Row) -> dict[int, str]:
    """Return each column's name from two rows together, if the upper one groups the columns of the lower."""
    pairs = list(zip_longest(upper.cells, lower.cells, fillvalue=""))
    numbers = list(filter(NUMERIC.match, lower.cells))
    if lower.number != upper.number + 1 or is_form(upper) or not all(map(_YEAR.fullmatch, numbers)):
        return {}
    groups = _groups(pairs)
    names = {index: below or above for index, (above, below) in enumerate(pairs)}
    names |= {index: f"{pairs[group[0]][0]} / {names[index]}" for group in groups for index in group}
    own = list(filter(None, lower.cells))
    tells_apart = len(set(own)) < len(own) and len(set(names.values())) == len(names) and len(groups) > 1
    merged_down = any(above and above == below for above, below in pairs) or not all(pairs[0])
    # An item may hold a year, but has a name too, and seldom has two years under one header.
    are_years = len(numbers) > 1 and pairs[0][1] in ("", pairs[0][0])
    are_names = are_years if numbers else _are_names(lower)
    grouped = any(len(group) > 1 for group in groups) and count_filled(upper) > 1 and are_names
    return names if grouped and (tells_apart or merged_down) else {}


def units(row: Row, below: Sequence[Row]) -> dict[int, str]:
    """Return each column's unit, if `row` holds nothing but units and each stands above a column of numbers."""
    found = {index: _UNIT.fullmatch(cell) for index, cell in enumerate(row.cells) if cell and cell != "-"}
    if all(match and _is_numeric(below, index) for index, match in found.items()):
        return {index: match[1] for index, match in found.items() if match}
    return {}


def unique_names(headers: Sequence[str]) -> tuple[str, ...]:
    names: dict[str, str] = {}
    for index, header in enumerate(headers, 1):
        base = " ".join(header.split()) or f"column {index}"
        name, copy = base, 1
        while name.casefold() in names:
            copy += 1
            name = f"{base} ({copy})"
        names[name.casefold()] = name
    return tuple(names.values())


def _groups(pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
    """Return the columns under each upper name. A merged cell shows as its text, then empty cells."""
    groups: list[list[int]] = []
    for index, (above, below) in enumerate(pairs):
        if above and below and above != below:
            groups.append([index])
        elif below and not above and groups and groups[-1][-1] == index - 1:
            groups[-1].append(index)
    if len(groups) > 1 and pairs[groups[-1][0]][1] == pairs[groups[-2][0]][1]:
        del groups[-1][len(groups[-2]) :]  # Nothing marks its end, so it gets the width of the one before.
    return groups


def is_form(row: Row) -> bool:
    """Return whether the row holds labels with their values, as `Supplier: | Acme` and `Supplier: Acme` do."""
    cells = list(filter(None, row.cells))
    labelled = [cell.endswith(":") for cell in cells]
    return labelled[-2:] == [True, False] or all(": " in cell for cell in cells)


def _is_first_item(rows: Sequence[Row], index: int) -> bool:
    """Return whether the row's number starts a column of numbers that the row just above has named."""
    above, row = rows[index - 1], rows[index]
    if row.number > above.number + 1 or count_filled(above) < 2 or is_form(above) or not _are_names(above):
        return False
    return any(name and NUMERIC.match(cell) for name, cell in zip(above.cells, row.cells, strict=False))


def count_filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _are_names(row: Row) -> bool:
    cells = list(filter(None, row.cells))
    prose = any(len(cell) > 120 or (cell.endswith(".") and cell.count(" ") > 2) for cell in cells)
    return not prose and sum(bool(NUMERIC.match(cell)) for cell in cells) * 4 <= len(cells) - 1


def _heads_numbers(rows: Sequence[Row], index: int) -> bool:
    """Return whether the row has words where all those below have numbers."""
    return any(
        cell and not NUMERIC.match(cell) and _is_numeric(rows[index + 1 :], column)
        for column, cell in enumerate(rows[index].cells)
    ) and not any(map(NUMERIC.match, rows[index].cells))


def _is_numeric(rows: Sequence[Row], column: int) -> bool:
    cells = [row.cells[column] for row in rows if column < len(row.cells) and row.cells[column]]
    return bool(cells) and all(map(NUMERIC.match, cells))
