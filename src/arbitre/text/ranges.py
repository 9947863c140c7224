"""Figures that go together and share what is written once: "5 to 20 seats", "180 x 90 cm", "4.8/5"."""

from decimal import Decimal
from itertools import pairwise

from arbitre.text.dates import HOUR, clock
from arbitre.text.lexicon import Lexicon
from arbitre.text.numbers import FINEST
from arbitre.text.tokens import Tokens
from arbitre.text.types import FRACTION_STEP, PERCENT, RATIO, Amount, Figure, Firmness, Unit

_LONGEST = 12  # A series holds at most this many figures.
_FEW = 4
_MARKS = {scale: Unit("mark", f"mark out of {scale}") for scale in (5, 10, 20, 100)}
"""Each usual scale of marks is its own dimension, so that 4/5 and 4/10 never compare equal."""


def join_ratios(tokens: Tokens, figures: list[Figure], lexicon: Lexicon) -> list[Figure]:
    """Return the figures with "4.8/5", "9 out of 10" or "3:1" made into one, which keeps its numbers as parts."""
    joined: list[Figure] = []
    for figure in figures:
        top = joined[-1] if joined else None
        link = lexicon.words["out_of"].at(tokens, top.last) if top else None
        if top and link and link.end == figure.first and (ratio := _ratio(top, figure, tokens)):
            joined[-1] = ratio
        elif top and _is_proportion(top, figure, tokens):
            value = Amount(top.amounts[0].number / figure.amounts[0].number, RATIO, FINEST)
            joined[-1] = Figure(top.first, figure.first + 1, (value,), (top, figure))
        else:
            joined.append(figure)
    return joined


def _is_proportion(left: Figure, right: Figure, tokens: Tokens) -> bool:
    colon = tokens[left.last]
    is_joined = colon.key == ":" and colon.glued and right.first == left.last + 1 and tokens[right.first].glued
    return is_joined and left.measures == right.measures == "count" and bool(right.amounts[0].number)


def _ratio(top: Figure, bottom: Figure, tokens: Tokens) -> Figure | None:
    if top.measures != "count" or top.parts or not bottom.amounts or top.ordinal or bottom.ordinal:
        return None
    part, whole = top.amounts[0], bottom.amounts[0]
    if not 0 < part.number <= whole.number or whole.step != 1:
        return None
    if whole.unit:
        if tokens[top.last].key != "/" or whole.number > 4 or part.number == whole.number:
            return None
        top.values += (part._replace(unit=whole.unit),)
        return Figure(top.first, bottom.last, (Amount(part.number / whole.number, whole.unit),), (top, bottom))
    share = Amount(part.number * 100 / whole.number, PERCENT, FRACTION_STEP)
    if int(whole.number) not in _MARKS:
        return Figure(top.first, bottom.last, (share, Amount(share.base, None, FINEST)), (top, bottom))
    mark = part._replace(unit=_MARKS[int(whole.number)])
    values = (mark, share) if part.step == 1 else (mark,)
    return Figure(top.first, bottom.last, values, (top,) if top.nouns or bottom.nouns else ())


def link_series(tokens: Tokens, figures: list[Figure], lexicon: Lexicon) -> None:
    """Link the figures of each range, list or size. It works from right to left, since the unit is written last."""
    for left, right in reversed(list(pairwise(figures))):
        link = _link(tokens, left, right, lexicon)
        implied = Firmness.IMPLIED in (left.firmness, right.firmness)
        if not link or len(right.series) >= _LONGEST or (implied and not _may_open_range(tokens, left, right, link)):
            continue
        if left.dates and right.dates:
            _share_year(left, right)
        elif left.amounts and right.amounts and not left.dates:
            _share_unit(left, right, link, certain=tokens[left.last].key == "-")
        if not left.kinds & right.kinds:
            continue
        if link == "to" and not right.edge and _ascends(left, right):
            left.edge, right.edge = "min", "max"
            left.firmness = right.firmness = max(left.firmness, right.firmness, Firmness.SOFT)
            if left.measures == "date":
                left.firmness = right.firmness = Firmness.FIRM
        elif link == "list" and not left.dates and tokens[left.last - 1].number is None:
            continue
        series = (left, *(right.series or (right,)))
        for member in series:
            member.series, member.is_size = series, link == "by"


def _may_open_range(tokens: Tokens, left: Figure, right: Figure, link: str) -> bool:
    """Return whether a range makes a figure of a word such as "one" or "May", as in "one to three days"."""
    return link == "to" and bool((left.dates and right.dates) or (tokens[left.first].number and right.spelled))


def _link(tokens: Tokens, left: Figure, right: Figure, lexicon: Lexicon) -> str | None:
    of = lexicon.words["of"].before(tokens, left.first)
    is_content = of and right.measures == "money" != left.measures and lexicon.counted.before(tokens, of.start)
    if right.first - left.last > 4 or is_content:  # "Un carton de 6 à 84 €" holds no range.
        return None
    for name in ("to", "by", "list"):
        link = lexicon.words[name].at(tokens, left.last)
        if link and right.first in (link.end, lexicon.words["the"].skip(tokens, link.end)):
            return "to" if name == "list" and lexicon.words["between"].before(tokens, left.first) else name
    return "list" if tokens[left.last].key == "," and right.first == left.last + 1 and right.series else None


def _share_year(left: Figure, right: Figure) -> None:
    early, late = left.dates[0], right.dates[0]
    if early.month and late.month and late.year and not early.year and early.month <= late.month:
        left.values = (early._replace(year=late.year), *left.values[1:])


def _share_unit(left: Figure, right: Figure, link: str, *, certain: bool) -> None:
    """Give both figures the unit of either. Unless `certain`, keep the bare value too: "6 à 12 €" may be no range."""
    low, high = left.amounts[0], right.amounts[0]
    if link == "to" and low.measures == "clock" and not high.unit and not right.surely_counts:
        right.values = (*_in_unit_of(high, clock(0)), *right.values)
        return
    if link == "to" and low.measures == "money" and not high.unit and high.step >= 1000 > low.step:
        high = high._replace(unit=low.unit)  # The currency is written first, as in "£28-32k".
        right.values, right.nouns, right.surely_counts = (high,), frozenset(), False
    if low.unit and not high.unit and not right.nouns and (link != "by" or low.measures == "length"):
        if link == "by" or (link == "to" and high.number > low.number):
            right.values = (high._replace(unit=low.unit), *(() if certain else right.values))
        return
    is_few = not right.series and low.step == 1 and low.number <= _FEW and high.number >= 10 * low.number
    if link == "by" and high.unit and (high.measures != "length" or is_few) and not low.unit and not left.nouns:
        # The first number of "3 x 400 €" or "2 x 40 cm" counts, so it can take no unit.
        left.nouns, left.surely_counts = frozenset(["@time"] if high.measures == "money" else ()), True
        return
    if left.nouns or (link == "by" and high.measures != "length") or left.ordinal != right.ordinal:
        return
    if high.step >= 100 and low.step < 100 and low.measures in ("count", high.measures):
        scale = Decimal(1000) ** (high.number.adjusted() // 3)
        if low.number * scale <= high.number:
            low = Amount(low.number * scale, low.unit, low.step * scale)
            left.values = (low, *(() if certain else left.values))
    if low.unit:
        return
    if not high.unit:
        left.nouns, left.surely_counts = right.nouns, right.surely_counts and certain
    elif shared := [value for amount in right.amounts for value in _in_unit_of(low, amount)]:
        left.values = (*dict.fromkeys(shared), *(() if certain else left.values))
    left.firmness = max(left.firmness, right.firmness)


def _in_unit_of(bare: Amount, model: Amount) -> list[Amount]:
    if model.measures != "clock":
        return [bare._replace(unit=model.unit)]
    if not -1 < bare.number < 25:
        return []
    hours, rest = divmod(bare.number, 1)
    seconds = hours * HOUR + rest * 100 * 60
    times = [clock(seconds), clock(seconds + 12 * HOUR)]
    return times[: 1 + (hours < 12)]


def _ascends(left: Figure, right: Figure) -> bool:
    """Return whether the figures are in the order of a range. Days, months and hours recur, so any order will do."""
    if left.dates or right.dates or any(amount.measures == "clock" for amount in right.amounts):
        return True
    return left.amounts[0].base < right.amounts[0].base
