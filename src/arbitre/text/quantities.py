"""One amount: its number and sign, then the unit that it is measured in or the noun that it counts.

amount  = [sign] [currency] numeral [scale] [unit [remainder] | noun]
numeral = number [fraction] | article | fraction
"""

import re
from collections.abc import Iterator, Sequence

from arbitre.text.dates import HOUR, clock
from arbitre.text.lexicon import Lexicon, units
from arbitre.text.numbers import FINEST
from arbitre.text.numerals import Numeral, opens_compound, read_numeral, with_scale
from arbitre.text.phrase_table import PhraseMatch
from arbitre.text.subjects import is_content, labels
from arbitre.text.tokens import Tokens, is_hyphen
from arbitre.text.types import FRACTION_STEP, PERCENT, Amount, Bound, Figure, Firmness, Unit

_MOST_NOUN_WORDS = 3
_MOST_BEDROOMS = 20
"""In French, "3 ch" are bedrooms and "90 ch" horsepower."""
_YEAR = re.compile(r"1[89]\d\d|20\d\d")


def read_amount(tokens: Tokens, first: int, lexicon: Lexicon) -> Figure | None:
    """Return the amount that starts at token `first`, if there is one."""
    if named := lexicon.named.at(tokens, first):
        amounts, firmness, noun = named.meaning
        if lexicon.mixed:
            amounts = tuple(amount for meaning in named.meanings for amount in meaning.amounts)
        figure = Figure(first, named.end, amounts, firmness=firmness, spelled=True)
        figure.nouns = frozenset([noun] if noun else ())
        return figure
    prefix = lexicon.unit_prefixes.at(tokens, first)
    if prefix and len(tokens[first].text) == 1 and prefix.end > first + 1 and not tokens[first + 1].glued:
        return None  # "A $15 mug" costs no Australian dollars.
    if prefix and tokens[first].key == "fr" and is_hyphen(tokens, first - 1):
        return None  # "Mo-Fr 09:00" holds no francs.
    at = prefix.end if prefix else first
    numeral = read_numeral(tokens, at + (bool(prefix) and tokens[at].key == "-" and tokens[at + 1].glued), lexicon)
    if not numeral or (prefix and numeral.number.spelled):
        return None
    numeral = with_scale(tokens, numeral, lexicon, priced=bool(prefix))
    number = numeral.number
    figure = Figure(first, numeral.end, (), ordinal=number.ordinal, spelled=number.spelled, bound=numeral.bound)
    numbers = [number.value] if number.other is None else [number.value, number.other]
    unit = _unit_after(tokens, figure, lexicon, prefix)
    if len(numbers) > 1 and unit and unit[0].measures == "money" and (prefix or lexicon.decimal_mark == ","):
        # The place of the sign tells the decimal mark: "£3.350" is not "£3,350", nor "1,789 €" "1 789 €".
        is_decimal = ("." if prefix and unit[0].name != "euro" else lexicon.decimal_mark) in tokens[at].text
        numbers = [min(numbers) if is_decimal else max(numbers)]
    if not unit and numeral.firmness == Firmness.IMPLIED and not tokens[first].number and not lexicon.mixed:
        return None  # In a text, an article with no unit states nothing.
    kinds: Sequence[Unit | None] = unit or [None]
    figure.values = tuple(Amount(one, kind, number.step) for kind in kinds for one in numbers)
    if unit:
        figure.values += tuple(_other_readings(tokens, figure, numeral, lexicon)) if not prefix else ()
        _add_remainder(tokens, figure, lexicon)
        _add_time_of_day(tokens, figure, lexicon)
        figure.firmness = _firmness_with_unit(tokens, figure, numeral, lexicon)
    elif not _read_noun(tokens, figure, numeral, lexicon):
        return None
    if not unit and tokens[numeral.end - 1].key == "k":
        # "10k" may be a race's length, and "18k" is a kind of gold.
        figure.values += tuple(Amount(number.value / 1000, units()[name]) for name in ("kilometre", "carat"))
    _add_sign(tokens, figure, lexicon)
    return figure


def _other_readings(tokens: Tokens, figure: Figure, numeral: Numeral, lexicon: Lexicon) -> Iterator[Amount]:
    """Yield what else a letter may be: the plural of "under-12s", the months of "12M", the millions of "2m users"."""
    number, letter = numeral.number, tokens[numeral.end]
    if letter.glued and letter.text == "s":
        yield Amount(number.value, units()["year"] if number.value < 100 else None)
    if letter.glued and letter.text == "M":
        yield Amount(number.value, units()["month"])
    if (scale := lexicon.scales.before(tokens, figure.last)) and tokens[scale.start].glued:
        yield Amount(number.value * scale.meaning, None, number.step * scale.meaning)


def _unit_after(tokens: Tokens, figure: Figure, lexicon: Lexicon, prefix: PhraseMatch[Unit] | None) -> Sequence[Unit]:
    """Return the units that the figure may have, and extend the figure over their words."""
    at = figure.last + is_hyphen(tokens, figure.last)
    if tokens[at].key == "+" and tokens[at].glued and lexicon.units.at(tokens, at + 1):
        figure.bound, at = Bound("min"), at + 1
    elif prefix and tokens[at].key == "+" and tokens[at].glued and tokens[at + 1].kind == "sign":
        figure.bound, figure.last = Bound("min"), at + 1  # "On orders of £20+."
    unit = None if figure.ordinal else _unit_at(tokens, at, lexicon)
    if prefix and tokens[at].key == "." and tokens[at + 1].key == "-" and tokens[at + 1].glued:
        figure.last = at + 2  # Swiss prices write no cents as ".–".
    if prefix:
        if unit and unit.meaning.currencies & prefix.meaning.currencies and not tokens[unit.end].number:
            figure.last = unit.end
            return [min(prefix.meaning, unit.meaning, key=lambda one: len(one.currencies))]
        return prefix.meanings
    if not unit and not figure.ordinal and tokens[figure.last - 1].kind == "word":
        unit = _unit_at(tokens, lexicon.words["of"].skip(tokens, at), lexicon)
    if not unit and not figure.ordinal and (adjective := lexicon.words["before_unit"].at(tokens, at)):
        unit = _unit_at(tokens, adjective.end + is_hyphen(tokens, adjective.end), lexicon)
    if not unit or (figure.spelled and _is_symbol(tokens, unit, figure)):
        return []
    figure.last = unit.end
    return unit.meanings


def _is_symbol(tokens: Tokens, unit: PhraseMatch[Unit], figure: Figure) -> bool:
    """Return whether the unit is a symbol, which a number in words does not take: "a £25 pass" holds one figure."""
    written = tokens[unit.start]
    if written.kind == "sign":
        return bool(tokens[unit.end].number) or not tokens[figure.last - 1].number
    return len(written.text) == 1 or (len(written.text) == 2 and not tokens[figure.last - 1].number)


def _unit_at(tokens: Tokens, at: int, lexicon: Lexicon) -> PhraseMatch[Unit] | None:
    unit = lexicon.units.at(tokens, at)
    if unit and tokens[at].key == "'" and unit.end == at + 1:
        return unit if tokens[at].glued and tokens[at + 1].kind == "digits" else None  # It is a foot only in 5'10".
    if unit and not tokens[at].glued and tokens[at + 1].glued and lexicon.unit_prefixes.at(tokens, at):
        return None if tokens[at + 1].number else unit
    if unit and unit.end == at + 1 and lexicon.words["shy_units"].at(tokens, at) and not tokens[at].glued:
        following = tokens[unit.end]
        is_capital = tokens[at].text.isupper() and not following.text.istitle()
        is_word = tokens[at].kind == "word" and (following.kind == "sign" or following.key == "x" or is_capital)
        return unit if is_word and not lexicon.unit_prefixes.at(tokens, unit.end) else None
    return unit


def _add_remainder(tokens: Tokens, figure: Figure, lexicon: Lexicon) -> None:
    """Add the smaller part that follows the unit, as in "an hour and a half", "1 h 30", "29€90" or "5 ft 6 in"."""
    whole = figure.amounts[0]
    if not whole.unit or whole.step != 1:
        return
    if added := lexicon.added_fractions.at(tokens, figure.last + is_hyphen(tokens, figure.last)):
        if opens_compound(tokens, added.end, lexicon):
            return
        figure.values = tuple(Amount(whole.number + added.meaning, one.unit, FINEST) for one in figure.amounts)
        figure.last = added.end
        return
    at = lexicon.words["and"].skip(tokens, figure.last)
    rest = tokens[at].number
    if not rest or rest.ordinal or rest.step != 1 or tokens[figure.last - 1].number:
        return
    unit = lexicon.units.at(tokens, at + 1)
    # The smaller unit tells which pounds they are in "3 pounds 6 ounces".
    whole = next((one for one in figure.amounts if unit and one.measures == unit.meaning.measures), whole)
    if (
        unit
        and whole.unit
        and unit.meaning.measures == whole.measures
        and 0 < rest.value * unit.meaning.size < whole.unit.size
    ):
        if at > figure.last and whole.unit.name not in ("hour", "minute") and whole.measures != "money":
            # "1 kg and 500 g" may be two things.
            remainder = Figure(at, unit.end, (Amount(rest.value, unit.meaning),))
            figure.parts = (Figure(figure.first, figure.last, figure.values), remainder)
        total = whole.base + rest.value * unit.meaning.size
        figure.values, figure.last = (Amount(total / unit.meaning.size, unit.meaning),), unit.end
        if whole.measures == "money":
            figure.values = (Amount(total, whole.unit, FINEST),)
    elif (
        whole.unit
        and at == figure.last
        and rest.value < whole.unit.parts
        and _is_bare_remainder(tokens, at, whole.unit, lexicon)
    ):
        number = whole.number + rest.value / whole.unit.parts
        figure.values, figure.last = (Amount(number, whole.unit, FINEST),), at + 1
        if whole.unit.parts == 60:
            smaller = units()["minute" if whole.unit.name == "hour" else "second"]
            figure.values = (Amount(whole.number * 60 + rest.value, smaller),)


def _is_bare_remainder(tokens: Tokens, at: int, unit: Unit, lexicon: Lexicon) -> bool:
    rest, following = tokens[at], tokens[at + 1]
    if rest.kind == "digits" and len(rest.text) != 2:
        return False
    if rest.glued:
        return True
    if lexicon.words["article"].at(tokens, at) or (following.glued and following.key in "/:"):
        return False
    noun = lexicon.counted.at(tokens, at + 1)
    if _unit_at(tokens, at + 1, lexicon) or (noun and "@street" not in noun.meanings):
        return False
    return not lexicon.calendar["month"].at(tokens, at + 1) and (unit.parts == 60 or not is_content(following, lexicon))


def _add_time_of_day(tokens: Tokens, figure: Figure, lexicon: Lexicon) -> None:
    amount = figure.amounts[0]
    hours = (at for at in range(figure.first + 1, figure.last) if lexicon.words["clock_unit"].at(tokens, at))
    if amount.measures != "duration" or amount.base > 24 * HOUR or not any(hours):
        return
    times = [clock(amount.base)]
    if figure.spelled and amount.base < 12 * HOUR:
        times.append(clock(amount.base + 12 * HOUR))
    is_time = lexicon.words["before_time"].before(tokens, figure.first) or tokens[figure.first].text[0] == "0"
    figure.values = (*times, amount) if is_time else (amount, *times)


def _firmness_with_unit(tokens: Tokens, figure: Figure, numeral: Numeral, lexicon: Lexicon) -> Firmness:
    """Return how surely a number and its unit state a figure: "a year" may be loose talk, "un an" hardly is."""
    if figure.bound and figure.bound.vague:
        return Firmness.FAINT
    if tokens[figure.last - 1].text == "s" and lexicon.words["before_decade"].before(tokens, figure.first):
        return Firmness.SOFT
    if numeral.firmness == Firmness.SOFT:
        return Firmness.SOFT if figure.amounts[0].base >= 6 * HOUR else Firmness.FIRM
    is_whole = figure.amounts[0].number == 1
    if numeral.firmness == Firmness.IMPLIED and is_whole and lexicon.words["loose_units"].before(tokens, figure.last):
        return Firmness.FAINT
    if numeral.firmness != Firmness.IMPLIED or figure.last > numeral.end + 1 + is_hyphen(tokens, numeral.end):
        return Firmness.FIRM
    is_long = figure.measures == "duration" and figure.amounts[0].base > units()["year"].size
    return Firmness.FIRM if tokens[figure.first].number or is_long else Firmness.SOFT


def _add_sign(tokens: Tokens, figure: Figure, lexicon: Lexicon) -> None:
    """Apply a minus sign. The positive value often stays too: "-20 %" means 20 % off, and a hyphen may be a bullet."""
    sign = tokens[figure.first - 1]
    is_symbol = sign.key == "-" and tokens[figure.first].glued and sign.text not in "–—"
    if is_symbol and sign.glued and (tokens[figure.first - 2].kind != "sign" or tokens[figure.first - 2].key in "%€°"):
        return
    if not is_symbol and not lexicon.words["minus"].before(tokens, figure.first):
        return
    negative = tuple(amount._replace(number=-amount.number) for amount in figure.amounts if amount.measures != "clock")
    can_be_negative = figure.measures in ("temperature", "count") and not figure.nouns
    if can_be_negative and not lexicon.bounds_before.before(tokens, figure.first):
        figure.values, figure.first = negative, figure.first - 1
    else:
        figure.values += negative
        if is_symbol:
            figure.first -= 1
            figure.bound = Bound("max", strict=True, loose=True) if figure.measures == "duration" else figure.bound


def _read_noun(tokens: Tokens, figure: Figure, numeral: Numeral, lexicon: Lexicon) -> bool:
    """Give a number with no unit its noun, and return whether it is a figure at all."""
    figure.firmness = numeral.firmness
    amount = figure.amounts[0]
    if numeral.firmness == Firmness.SOFT and 0 < amount.number < 1:
        figure.values = (Amount(amount.number * 100, PERCENT, FRACTION_STEP), amount)
        figure.firmness = Firmness.FAINT if lexicon.words["faint"].at(tokens, figure.first) else Firmness.SOFT
        return True
    start = figure.last + is_hyphen(tokens, figure.last)
    if tokens[start].key == "+" and tokens[start].glued and not tokens[start + 1].number:
        figure.bound, start = Bound("min"), start + 1
        figure.last = start
    if lexicon.words["lone_scales"].before(tokens, figure.last) or (figure.bound and figure.bound.vague):
        start = lexicon.words["of"].skip(tokens, start)
    end = _noun_end(tokens, start, lexicon)
    if end > start:
        figure.nouns = frozenset(labels(tokens, start, end, lexicon))
        words = [token for token in tokens[start:end] if token.kind == "word" and len(token.key) > 3]
        # What follows a year or a name is more likely a verb: "2026 marks", "the Fellway 28 carries".
        before = tokens[figure.first - 1]
        is_name = before.text.istitle() and is_content(before, lexicon) and tokens[figure.first - 2].kind != "sign"
        is_year = _YEAR.fullmatch(tokens[figure.first].text)
        plural = not (is_name or is_year) and any(word.key.endswith(lexicon.plural_endings) for word in words)
        known = any(lexicon.counted.within(tokens, start, end)) and not (is_year and tokens[end - 1].key[-1] != "s")
        figure.surely_counts = bool(figure.nouns) and (plural or known or is_hyphen(tokens, start - 1))
        figure.last = end
        if figure.bound and figure.bound.vague and "@person" in figure.nouns:
            figure.firmness = Firmness.FIRM  # "Thousands of clients" is a boast that needs a fact.
        _add_late_unit(tokens, figure, start, lexicon)
    elif tokens[figure.first - 1].key == "x" and (noun := lexicon.counted.before(tokens, figure.first - 1)):
        figure.nouns = frozenset(labels(tokens, noun.start, noun.end, lexicon))  # The noun comes first in "beds x2".
        figure.surely_counts = True
    elif figure.spelled and figure.firmness == Firmness.FIRM and amount.number <= 10:
        figure.firmness = Firmness.FIRM if lexicon.words["headcount"].before(tokens, figure.first) else Firmness.SOFT
    if lexicon.words["homonyms"].at(tokens, figure.first) and not figure.surely_counts:
        figure.firmness = Firmness.IMPLIED
    return figure.firmness != Firmness.IMPLIED or bool(tokens[figure.first].number) or (lexicon.mixed and end > start)


def _add_late_unit(tokens: Tokens, figure: Figure, start: int, lexicon: Lexicon) -> None:
    """Add a unit that stands among the nouns: "5 meeting-room hours" are hours, and "1st month free" is a month."""
    if figure.ordinal and (unit := lexicon.units.at(tokens, start)) and unit.meaning.measures in ("duration", "stay"):
        figure.values += (figure.amounts[0]._replace(unit=unit.meaning),) * lexicon.mixed
    if figure.ordinal or figure.firmness == Firmness.IMPLIED:
        return
    if lexicon.words["horsepower"].at(tokens, start) and figure.amounts[0].number > _MOST_BEDROOMS:
        figure.values, figure.nouns = (figure.amounts[0]._replace(unit=units()["horsepower"]),), frozenset()
    for at in range(start + 1, figure.last + 1):
        unit = lexicon.units.at(tokens, at)
        if unit and unit.meaning.measures in ("duration", "stay") and len(tokens[at].key) > 3:
            figure.values += (figure.amounts[0]._replace(unit=unit.meaning),)
            return


def _noun_end(tokens: Tokens, at: int, lexicon: Lexicon) -> int:
    """Return the index after the words that say what is counted. They end at a known noun, or before a qualifier."""
    start = at
    for _ in range(_MOST_NOUN_WORDS):
        token = tokens[at]
        if token.key == "x" and (tokens[at + 1].number or lexicon.unit_prefixes.at(tokens, at + 1)):
            break
        if known := lexicon.counted.at(tokens, at):
            at = known.end
            break
        if (named := lexicon.named.at(tokens, at)) and named.meaning.firmness > Firmness.IMPLIED:
            break
        if token.number and token.number.ordinal and token.number.spelled and at == start:
            at += 1
            continue
        if not is_content(token, lexicon) or _is_calendar_word(tokens, at, lexicon) or lexicon.qualifies(tokens, at):
            break
        if (cue := lexicon.cues.at(tokens, at)) and "total" in cue.meanings and cue.end > at + 1:
            break  # "Four comes to £96" counts no "comes".
        at += 1 + is_hyphen(tokens, at + 1)
    return at - (at > start and tokens[at - 1].key == "-")


def _is_calendar_word(tokens: Tokens, at: int, lexicon: Lexicon) -> bool:
    if lexicon.calendar["short_weekday"].at(tokens, at):
        return tokens[at + 1].key == "-" or tokens[at].text.istitle()
    tables = (lexicon.calendar["weekday"], lexicon.calendar["month"], lexicon.day_sets)
    return any(table.at(tokens, at) for table in tables)
