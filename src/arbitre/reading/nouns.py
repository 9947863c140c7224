"""What a number with no unit counts: the "bedrooms" of "two large bedrooms"."""

import re

from arbitre.reading.figures import FRACTION_STEP, PERCENT, Amount, Bound, Figure, Firmness
from arbitre.reading.labels import is_content, labels
from arbitre.reading.lexicon import Lexicon
from arbitre.reading.numerals import Numeral
from arbitre.reading.tokens import Tokens, is_hyphen

_LONGEST_NOUN = 3
_YEAR = re.compile(r"1[89]\d\d|20\d\d")


def read_noun(tokens: Tokens, figure: Figure, numeral: Numeral, lexicon: Lexicon) -> bool:
    """Give a number with no unit its noun. False if it turns out to be no number at all."""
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
    end = _noun_end(tokens, start, figure, lexicon)
    if end > start:
        figure.nouns = frozenset(labels(tokens, start, end, lexicon))
        words = [token for token in tokens[start:end] if token.kind == "word" and len(token.key) > 3]
        # What follows a year or a name is more likely a verb: "2026 marks", "the Fellway 28 carries".
        is_name = tokens[figure.first - 1].text.istitle() and is_content(tokens[figure.first - 1], lexicon)
        is_name = (is_name and tokens[figure.first - 2].kind != "sign") or bool(
            _YEAR.fullmatch(tokens[figure.first].text)
        )
        plural = not is_name and any(word.key.endswith(lexicon.plural_endings) for word in words)
        known = any(lexicon.counted.within(tokens, start, end))
        figure.surely_counts = bool(figure.nouns) and (plural or known or is_hyphen(tokens, start - 1))
        figure.last = end
        _add_late_unit(tokens, figure, start, lexicon)
    elif tokens[figure.first - 1].key == "x" and (noun := lexicon.counted.before(tokens, figure.first - 1)):
        figure.nouns, figure.surely_counts = (
            frozenset(labels(tokens, noun.start, noun.end, lexicon)),
            True,
        )  # "Beds x2".
    elif figure.spelled and figure.firmness == Firmness.FIRM and amount.number <= 10:
        figure.firmness = Firmness.FIRM if lexicon.words["headcount"].before(tokens, figure.first) else Firmness.SOFT
    if lexicon.words["homonyms"].at(tokens, figure.first) and not figure.surely_counts:
        figure.firmness = Firmness.IMPLIED
    return figure.firmness != Firmness.IMPLIED or bool(tokens[figure.first].number) or (lexicon.mixed and end > start)


def _add_late_unit(tokens: Tokens, figure: Figure, start: int, lexicon: Lexicon) -> None:
    """ "5 meeting-room hours" counts hours, and a brief's "1st month free" is one month."""
    if figure.ordinal and (unit := lexicon.units.at(tokens, start)) and unit.meaning.measures in ("duration", "stay"):
        figure.values += (figure.amounts[0]._replace(unit=unit.meaning),) * lexicon.mixed
    for at in range(start + 1, figure.last + 1) if not figure.ordinal and figure.firmness > Firmness.IMPLIED else ():
        unit = lexicon.units.at(tokens, at)
        if unit and unit.meaning.measures in ("duration", "stay") and len(tokens[at].key) > 3:
            figure.values += (figure.amounts[0]._replace(unit=unit.meaning),)
            return


def _noun_end(tokens: Tokens, at: int, figure: Figure, lexicon: Lexicon) -> int:
    """Where the words end that say what is counted. They stop at a known noun, or before a qualifier."""
    start = at
    for _ in range(_LONGEST_NOUN):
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
        at += 1 + is_hyphen(tokens, at + 1)
    return at - (at > start and tokens[at - 1].key == "-")


def _is_calendar_word(tokens: Tokens, at: int, lexicon: Lexicon) -> bool:
    if lexicon.calendar["short_weekday"].at(tokens, at):
        return tokens[at + 1].key == "-" or tokens[at].text.istitle()
    return any(
        table.at(tokens, at) for table in (lexicon.calendar["weekday"], lexicon.calendar["month"], lexicon.day_sets)
    )
