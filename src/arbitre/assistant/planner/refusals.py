"""What makes a question unsafe to calculate, whichever rule would read it."""

from arbitre.assistant.planner import vocabulary
from arbitre.assistant.planner.tokens import Tokens
from arbitre.tools.catalogue.vocabulary import folded, singular

TIME = ("minute", "hour", "day", "week", "month", "year")


def is_doubtful(tokens: Tokens) -> bool:
    """It holds a caveat, two currencies or measures, or a number with something beside it that no rule reads."""
    currencies = {token.currency for token in tokens} - {""}
    if tokens.has("caveat") or len(currencies) > 1 or len(_measures(tokens)) > 1:
        return True
    return any(_is_unread(tokens, place) for place in tokens.places("number"))


def is_range(tokens: Tokens) -> bool:
    """As in "from 9 to 5" or "de 1 à 100"."""
    return any(
        (tokens.at(place + 1).kind, tokens.at(place + 2).kind) == ("at", "number")
        and tokens.at(place - 1).kind in ("from", "of")
        and tokens[place].unit == tokens[place + 2].unit
        for place in tokens.places("number")
    )


def counted(tokens: Tokens, number: int) -> str:
    """A number's unit, or else the noun that follows it."""
    noun = tokens.at(number + 1)
    word = folded(noun.text)
    named = singular(word) if noun.kind in ("word", "course", "marks") else ""
    return tokens[number].unit or vocabulary.measures().get(word, named)


def mixes_times(tokens: Tokens) -> bool:
    """A rate or the answer is in a unit of time that no number is in: "40 € an hour × 30 min"."""
    given, rates, named = (
        {tokens[place].unit for place in tokens.places(kind)}.intersection(TIME) for kind in ("number", "per", "unit")
    )
    return bool(given) and bool(named - given - rates or (len(given) == 1 and rates - given - named))


def _is_unread(tokens: Tokens, number: int) -> bool:
    first, second = tokens.at(number + 1), tokens.at(number + 2)
    is_scaled = first.text.isalpha() and (second.kind, second.unit) == ("unit", "money") and second.tight  # 2 M€
    is_factorial = first.text == "!" and second.kind in ("plus", "minus", "times", "divided")
    is_compounded = tokens[number].unit == "percent" and first.kind == "per" and first.unit in TIME
    is_either = (first.kind, second.kind) == ("or", "number") and not tokens.has("largest", "smallest")
    return is_scaled or is_factorial or is_compounded or is_either


def _measures(tokens: Tokens) -> set[str]:
    """Away from a number, "l" and "m" are not litres and metres."""
    words = [token.unit for token in tokens if token.kind == "per"]
    for place, token in enumerate(tokens):
        if tokens.at(place - 1).kind == "number" or (token.kind == "word" and len(token.text) > 1):
            words.append(folded(token.text))
    return {vocabulary.measures()[word] for word in words if word in vocabulary.measures()}
