"""Dates, weekdays and times of day, read with the patterns of each language's `calendar.toml`."""

import datetime
import re
from decimal import Decimal
from functools import partial

from arbitre.text.lexicon import Lexicon, units
from arbitre.text.patterns import Patterns, Slots
from arbitre.text.subjects import is_content
from arbitre.text.tokens import Token, Tokens, is_hyphen
from arbitre.text.types import CLOCK, Amount, Date, Figure, Firmness

HOUR = 3600
COMMON_YEAR = 2001
"""It stands in for a year that is not given."""
_NOON = 12
_LONGEST_LIST = 12
_DOTTED_TIME = re.compile(r"([01]?\d|2[0-3])\.([0-5]\d)|(1[0-2]|[1-9])([0-5]\d)")
_IN_DIGITS = re.compile(r"(?<![\d/-])(\d\d?)[/-](\d\d?)[/-](?:20)?\d\d(?![\d/-])")
_ISO_DURATION = re.compile(
    r"P(?:(?P<year>\d+)Y)?(?:(?P<month>\d+)M)?(?:(?P<week>\d+)W)?(?:(?P<day>\d+)D)?"
    r"(?:T(?:(?P<hour>\d+)H)?(?:(?P<minute>\d+)M)?(?:(?P<second>\d+)S)?)?"
)
# A slot in digits: its least and greatest value, and how many digits it may have.
_NUMERIC = {
    "day": (1, 31, (1, 2)),
    "month_number": (1, 12, (1, 2)),
    "padded_month": (1, 12, (2,)),
    "year": (1000, 2199, (4,)),
    "short_year": (0, 99, (2,)),
    "hour": (0, 24, (1, 2)),
    "minute": (0, 59, (2,)),
    "second": (0, 59, (2,)),
    "minutes": (1, 59, (1, 2)),
}


def read_dates(tokens: Tokens, at: int, lexicon: Lexicon) -> list[Figure]:
    """Return the date at `at`, or the dates that share a month there: "6, 13 and 20 May", "May 1-31"."""
    word = tokens[at + 1]
    is_linked = lexicon.words["to"].at(tokens, at + 1) or word.key in lexicon.calendar_openers.firsts
    if (
        tokens[at].number
        and tokens[at].key not in lexicon.calendar_openers.firsts
        and is_content(word, lexicon)
        and not is_linked
    ):
        return []  # Most numbers count something, and trying each pattern is slow.
    days: list[Figure] = []
    date = opening = _date(tokens, at, lexicon)
    if not opening and not _may_list_days(tokens, at, lexicon):
        return []
    while not date or not date.dates[0].month:
        start = date.last if date else at
        day = _slot(tokens, lexicon, "day", start)
        if not day or len(days) > _LONGEST_LIST or (following := _after_link(tokens, day[1], lexicon)) is None:
            return [opening] if opening else []
        weekday = date.dates[0].weekday if date else None
        days.append(Figure(at, day[1], (Date(day=day[0], weekday=weekday),), (_plain(start, day[0]),)))
        at, date = following, _date(tokens, following, lexicon)
    year, month, last_day, _ = date.dates[0]
    if days and not last_day:
        return [opening] if opening else []
    for earlier in days:
        earlier.values = (earlier.dates[0]._replace(year=year, month=month),)
    return [*days, date, *_later_days(tokens, date, lexicon)]


def read_time(tokens: Tokens, at: int, lexicon: Lexicon) -> Figure | None:
    """Return the time of day at `at`, if it can be nothing else. "7 h" may be a duration, so it is not one."""
    found = _match(lexicon.times, tokens, at, lexicon)
    if not found:
        return None
    slots, end = found
    hour, minute = divmod(slots["hour_minute"], 60) if "hour_minute" in slots else (slots.get("hour", 0), 0)
    shift = minute + slots.get("minute", 0) + slots.get("minutes", 0) * (-1 if slots.get("to") == 0 else 1)
    shift += slots.get("spelled_minute", 0) + slots.get("past", 0) - slots.get("to", 0)
    if "named_hour" in slots:
        hours = [slots["named_hour"]]
    elif "meridiem" in slots:
        hours = [_in_half_day(hour, slots["meridiem"])]
    else:
        hours = [hour, hour + _NOON] if hour < _NOON and tokens[at].text[0] != "0" else [hour]
    times = tuple(clock(hour * HOUR + shift * 60 + slots.get("second", 0)) for hour in hours)
    return Figure(at, end, times, firmness=Firmness.FAINT if slots.keys() == {"named_hour"} else Firmness.FIRM)


def shows_month_first(text: str) -> bool:
    """Return whether the text has a date in digits that can only be month first, and none only day first."""
    pairs = [(int(first), int(second)) for first, second in _IN_DIGITS.findall(text)]
    return any(first <= 12 < second for first, second in pairs) and all(first <= 12 for first, _ in pairs)


def put_month_first(tokens: Tokens, figures: list[Figure]) -> None:
    """Swap the day and the month of each date in digits that was read day first and may be either."""
    for figure in figures:
        start = figure.first + (not tokens[figure.first].number)
        for date in figure.dates[:1]:
            if date.day and date.day <= 12 and tokens[start + 1].key in "/-" and tokens[start + 2].kind == "digits":
                is_swapped = tokens[start].text.lstrip("0") == str(date.day)
                figure.values = (date._replace(month=date.day, day=date.month),) if is_swapped else figure.values


def read_iso_duration(tokens: Tokens, at: int) -> list[Figure]:
    """Return the duration that a code such as "PT2H30M" stands for, if it is one."""
    match = _ISO_DURATION.fullmatch(tokens[at].text)
    parts = [Amount(Decimal(n), units()[name]) for name, n in match.groupdict().items() if n] if match else []
    if not parts:
        return []
    smallest = parts[-1].unit or CLOCK
    return [Figure(at, at + 1, (Amount(sum(part.base for part in parts) / smallest.size, smallest),))]


def clock(seconds: int | Decimal) -> Amount:
    return Amount(Decimal(int(seconds) % (24 * HOUR)), CLOCK)


def as_day(date: Date) -> datetime.date | None:
    try:
        return datetime.date(date.year or 0, date.month or 0, date.day or 0)
    except ValueError:
        return None


def _match(patterns: Patterns, tokens: Tokens, at: int, lexicon: Lexicon) -> tuple[Slots, int] | None:
    following, names = tokens[at + 1], lexicon.calendar_openers
    may_go_on = following.number or following.key in patterns.words or names.at(tokens, at + 1)
    if not may_go_on and not names.at(tokens, at):
        return None  # A number alone is no date and no time, and trying each pattern is slow.
    return patterns.match(tokens, at, partial(_slot, tokens, lexicon))


def _may_list_days(tokens: Tokens, at: int, lexicon: Lexicon) -> bool:
    """Return whether a linked number stands at `at`, with what may name a month further on."""
    if not tokens[at].number or _after_link(tokens, at + 1, lexicon) is None:
        return False
    keys = (token.key for token in tokens[at : at + 3 * _LONGEST_LIST])
    return any(key in lexicon.calendar_openers.firsts or key in ("/", ".") for key in keys)


def _in_half_day(hour: int, meridiem: int) -> int:
    """Return the hour out of 24. A meridiem is 0 or 12, or 24 for the night, which lies on both sides of midnight."""
    if meridiem == 24:
        return hour % _NOON + (_NOON if 6 <= hour < _NOON else 0) if hour <= _NOON else hour
    return hour % _NOON + meridiem if hour <= _NOON else hour


def _date(tokens: Tokens, at: int, lexicon: Lexicon) -> Figure | None:
    found = _match(lexicon.dates, tokens, at, lexicon)
    if not found:
        return None
    slots, end = found
    if slots.keys() == {"weekday"} and (named := _month_among_months(tokens, at, lexicon)):
        slots = {"month": named}
    if "short_year" in slots:
        slots["year"] = slots["short_year"] + (2000 if slots["short_year"] < 60 else 1900)
    month = slots.get("month") or slots.get("month_number") or slots.get("padded_month")
    date = Date(slots.get("year"), month, slots.get("day"), slots.get("weekday"))
    if date.day and not date.year and tokens[end - 1].number and _is_measured(tokens, end, lexicon):
        return None
    if date.weekday is not None and date.month and _ends_weekdays(tokens, at, lexicon):
        return _lone_name(tokens, at, at + 1, Date(weekday=date.weekday), lexicon)
    if len(slots) == 1:
        return _lone_name(tokens, at, end, date, lexicon)
    figure = Figure(at, end, (date,))
    if "month_number" in slots and ("short_year" in slots or not date.year):
        numbers = [(index, tokens[index].number) for index in range(at, end)]
        figure.parts = tuple(_plain(index, number.value) for index, number in numbers if number)
    return figure


def _month_among_months(tokens: Tokens, at: int, lexicon: Lexicon) -> int | None:
    """Return the month at `at` if another is linked to it. In notes "Mar" is a French Tuesday, but not in "Jan-Mar"."""
    month = _slot(tokens, lexicon, "month", at)
    is_linked = month and any(_slot(tokens, lexicon, "month", index) for index in (at - 2, at + 2) if index >= 0)
    is_among_days = is_hyphen(tokens, at + 1) and _slot(tokens, lexicon, "weekday", at + 2)
    return month[0] if month and is_linked and not is_among_days else None


def _ends_weekdays(tokens: Tokens, at: int, lexicon: Lexicon) -> bool:
    """Return whether the weekday is apart from the date, as in "Thursday to Sunday, 2 April" or "Sundays, 2 April"."""
    link = lexicon.words["to"].before(tokens, at) or lexicon.words["list"].before(tokens, at)
    follows_one = link and link.start > 0 and _slot(tokens, lexicon, "weekday", link.start - 1)
    return bool(follows_one) or (len(tokens[at].key) > 5 and tokens[at].key.endswith(lexicon.plural_endings))


def _lone_name(tokens: Tokens, at: int, end: int, date: Date, lexicon: Lexicon) -> Figure | None:
    """Return a weekday or a month that stands alone. A short name needs a context, as in "Mon-Sat" or "sat 10h"."""
    slot = date.measures.replace("date", "month")
    if lexicon.calendar[slot].at(tokens, at):
        if date.month and not lexicon.words["before_month"].before(tokens, at) and tokens[at - 1].key not in "-:/,":
            return Figure(at, end, (date,), firmness=Firmness.IMPLIED)
        is_any_such_day = not date.month and not lexicon.mixed and lexicon.words["any_weekday"].before(tokens, at)
        return Figure(at, end, (date,), firmness=Firmness.FAINT if is_any_such_day else Firmness.SOFT)
    following = _after_link(tokens, end, lexicon)
    linked = following is not None and _slot(tokens, lexicon, slot, following)
    if linked or any(_slot(tokens, lexicon, slot, index) for index in (at - 2, at - 1, end) if index >= 0):
        return Figure(at, end, (date,), firmness=Firmness.SOFT)
    timed = tokens[end + (tokens[end].key == ":")].kind == "digits"
    if tokens[at].number or not (timed or lexicon.mixed):
        return None
    return Figure(at, end, (date,), firmness=Firmness.FAINT if timed else Firmness.IMPLIED)


def _later_days(tokens: Tokens, date: Figure, lexicon: Lexicon) -> list[Figure]:
    """Return the days that follow a date whose month comes first, as 13 and 20 do in "May 6, 13 and 20"."""
    days = [date]
    while tokens[date.last - 1].number and not date.dates[0].year and date.dates[0].day and len(days) < _LONGEST_LIST:
        at = _after_link(tokens, days[-1].last, lexicon)
        if at is None or not (day := _slot(tokens, lexicon, "day", at)) or day[0] <= (days[-1].dates[0].day or 0):
            break
        if _date(tokens, at, lexicon) or read_time(tokens, at, lexicon) or _is_measured(tokens, day[1], lexicon):
            break
        days.append(Figure(at, day[1], (Date(None, date.dates[0].month, day[0]),), (_plain(at, day[0]),)))
    if len(days) > 1 and (year := _slot(tokens, lexicon, "year", days[-1].last + (tokens[days[-1].last].key == ","))):
        days[-1].last = year[1]
        for one in days:
            one.values = (one.dates[0]._replace(year=year[0]),)
    return days[1:]


def _after_link(tokens: Tokens, at: int, lexicon: Lexicon) -> int | None:
    link = lexicon.words["to"].at(tokens, at) or lexicon.words["list"].at(tokens, at)
    if link:
        return lexicon.words["the"].skip(tokens, link.end)
    return at + 1 if tokens[at].key == "," else None


def _is_measured(tokens: Tokens, at: int, lexicon: Lexicon) -> bool:
    """Return whether the number before `at` belongs to what follows, as in "in May 20 people came"."""
    if tokens[at].key == ":" and tokens[at].glued and tokens[at + 1].glued:
        return True
    if lexicon.words["shy_units"].at(tokens, at) and not tokens[at].glued:
        return False
    return bool(lexicon.units.at(tokens, at) or (is_content(tokens[at], lexicon) and lexicon.counted.at(tokens, at)))


def _plain(at: int, number: int | Decimal) -> Figure:
    return Figure(at, at + 1, (Amount(Decimal(number)),))


def _slot(tokens: Tokens, lexicon: Lexicon, name: str, at: int) -> tuple[int, int] | None:
    """Return the value that the tokens at `at` give a pattern's slot, and the index after them."""
    token = tokens[at]
    if name in _NUMERIC:
        if not token.number or (value := _whole(token, name)) is None:
            return None
        if name == "day" and token.number.spelled and is_hyphen(tokens, at - 1):
            return None  # "Mai-sept" is no seventh of May.
        if name == "minute" and not token.glued and _slot(tokens, lexicon, "month", at + 1):
            return None
        if name.endswith("year") and (_is_measured(tokens, at + 1, lexicon) and not tokens[at + 1].key.isalpha()):
            return None
        return value, at + 1
    if name == "spelled_minute":
        before = tokens[at - 1].number
        in_words = token.number and token.number.spelled and before and before.spelled and before.value <= _NOON
        minute = _whole(token, "minute") if in_words and not _is_measured(tokens, at + 1, lexicon) else None
        return (minute, at + 1) if minute and minute >= 10 and not is_hyphen(tokens, at + 1) else None
    if name == "hour_minute":
        time = _DOTTED_TIME.fullmatch(token.text) if token.number else None
        return (int(time[1] or time[3]) * 60 + int(time[2] or time[4]), at + 1) if time else None
    found = lexicon.calendar[name].at(tokens, at)
    if not found and (short := lexicon.calendar.get(f"short_{name}")):
        found = short.at(tokens, at)
    return (found.meaning, found.end) if found else None


def _whole(token: Token, slot: str) -> int | None:
    low, high, lengths = _NUMERIC[slot]
    number = token.number
    if not number or not low <= number.value <= high or number.step != 1 or (number.ordinal and slot != "day"):
        return None
    fits = slot in ("day", "hour", "minute", "minutes") if number.spelled else len(token.text) in lengths
    return int(number.value) if fits else None
