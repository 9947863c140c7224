"""A workbook's numbers and dates as text. `0.2` formatted as a percentage is the fact "20%", not "0.2"."""

import datetime
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

Moment = datetime.date | datetime.time | datetime.timedelta

_TOKEN = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].|(General|.)', re.IGNORECASE)
_DIGITS = ("0", "#", "?")
_WIDE = Context(prec=700, rounding=ROUND_HALF_UP)
_LONGEST_FORMAT = 255
_PARTS_OF_DATES = {"my": "{0:%m/%Y}", "dm": "{0.day} {0:%B}", "y": "{0:%Y}", "m": "{0:%B}"}


def show_number(number: float, code: str = "") -> str:
    """Return `number` as Excel shows it under the format `code`, with a decimal point and no thousands separator."""
    exact = Decimal(f"{number:.15g}") if isinstance(number, float) else Decimal(number)
    pieces = _pieces(code[:_LONGEST_FORMAT])
    symbols = "".join(piece for piece, literal in pieces if not literal)
    places = [i for i, (piece, literal) in enumerate(pieces) if not literal and piece in (*_DIGITS, "General")]
    # Fractions, exponents and "in thousands" would only hide the figure.
    if not places or not exact.is_finite() or re.search(r"[/Ee][+\-?\d]|,(?![0#?])", symbols):
        return format(exact, "f")
    if "%" in symbols:
        exact = exact.scaleb(2).normalize()
    if places[0] and pieces[places[0] - 1] == (".", False):
        places[0] -= 1
    before = "".join(piece for piece, _ in pieces[: places[0]])
    after = "".join(piece for piece, literal in pieces[places[-1] + 1 :] if literal or piece != ".")
    digits = format(abs(exact), "f") if "General" in symbols else _fill(abs(exact), pieces[places[0] : places[-1] + 1])
    return ("-" if exact < 0 else "") + f"{before}{digits}{after}".strip()


def show_moment(moment: Moment, code: str = "") -> str:
    """Return a date or a time in ISO order, since a workbook's own order depends on the computer that opens it.

    A day or a year that the format `code` hides is left out: it is the spreadsheet's, and nobody typed it.
    """
    letters = {piece.lower() for piece, literal in _pieces(code[:_LONGEST_FORMAT]) if not literal and piece.isalpha()}
    if isinstance(moment, datetime.date) and (part := _PARTS_OF_DATES.get("".join(sorted(letters)))):
        return part.format(moment)
    if isinstance(moment, datetime.timedelta):
        minutes, seconds = divmod(round(abs(moment.total_seconds())), 60)
        sign = "-" if moment.days < 0 else ""
        return f"{sign}{minutes // 60}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    if isinstance(moment, datetime.time):
        return moment.isoformat("seconds" if moment.second else "minutes")
    if isinstance(moment, datetime.datetime):
        day, time = moment.date().isoformat(), show_moment(moment.time())
        return day if time == "00:00" else f"{day} {time}"
    return moment.isoformat()


def count_days(moment: Moment) -> float:
    """Return a date or a time as the count of days that Excel stores."""
    if isinstance(moment, datetime.time):
        moment = datetime.timedelta(hours=moment.hour, minutes=moment.minute, seconds=moment.second)
    elif isinstance(moment, datetime.datetime):
        moment = moment.replace(tzinfo=None) - datetime.datetime(1899, 12, 30)
    elif isinstance(moment, datetime.date):
        moment = moment - datetime.date(1899, 12, 30)
    return moment / datetime.timedelta(days=1)


@lru_cache(256)
def _pieces(code: str) -> list[tuple[str, bool]]:
    """Return the format's first section, each piece with whether it is literal text."""
    pieces = []
    for quoted, escaped, currency, symbol in _TOKEN.findall(code):
        if symbol == ";":
            break
        if piece := quoted or escaped or currency or symbol:
            pieces.append(("General" if symbol.lower() == "general" else piece, not symbol))
    return pieces


def _fill(number: Decimal, pattern: list[tuple[str, bool]]) -> str:
    """Put the digits in their places from the right, which also lays out postcodes and phone numbers."""
    point = pattern.index((".", False)) if (".", False) in pattern else len(pattern)
    decimals = [piece for piece, literal in pattern[point:] if not literal and piece in _DIGITS]
    whole, _, fraction = format(_WIDE.quantize(number, Decimal(1).scaleb(-len(decimals))), "f").partition(".")
    fraction = fraction.rstrip("0").ljust(decimals.count("0"), "0")
    digits, shown = list(whole), ""
    for piece, literal in reversed(pattern[:point]):
        if literal or piece not in (*_DIGITS, ","):
            shown = piece + shown
        elif piece != ",":
            shown = (digits.pop() if digits else "0" if piece == "0" else "") + shown
    return ("".join(digits) + shown).strip() + (f".{fraction}" if fraction else "")
