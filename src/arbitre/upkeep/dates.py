"""A new date, written as the text wrote the old one."""

from arbitre.text.dates import as_day
from arbitre.text.normalize import bare
from arbitre.text.parser import Document
from arbitre.text.tokens import Token
from arbitre.text.types import Date, Figure
from arbitre.upkeep.spelling import Edit
from arbitre.upkeep.vocabulary import words_of


def as_cited(written: Date, old: Date, new: Date) -> Date | None:
    """Return as much of the new date as the text gave of the old one, or None if it gave something else."""
    parts = list(zip(written, _with_weekday(old), _with_weekday(new), strict=True))
    if any(said is not None and (said != was or now is None) for said, was, now in parts):
        return None
    return Date(*(None if said is None else now for said, _, now in parts))


def respelt(figure: Figure, old: Date, new: Date, document: Document) -> list[Edit]:
    """Return the edits that make a figure read `new`. A part that is not found stays, so the result must be read."""
    tokens = document.tokens[figure.first : figure.last]
    names = _names(old, new, document.lexicon.language)
    is_named = any(token.kind == "word" and not token.number and token.key in names for token in tokens)
    edits = []
    for token in tokens:
        if token.kind == "digits":
            words = _number(token, old, new, document, is_named=is_named)
        elif words := names.get(token.key, ""):
            words = words.upper() if token.text.isupper() else words.capitalize() if token.text.istitle() else words
        if words and words != document.text[token.start : token.end]:
            edits.append(Edit((token.start, token.end), words))
    return edits


def _with_weekday(date: Date) -> Date:
    day = as_day(date)
    return date._replace(weekday=day.weekday()) if day else date


def _names(old: Date, new: Date, language: str) -> dict[str, str]:
    """Return the new month's and weekday's name for the key of each old one, in full and short."""
    from babel.dates import get_day_names, get_month_names  # Babel is slow to import, and dates seldom change.

    found = {}
    for names, was, now in ((get_day_names, old.weekday, new.weekday), (get_month_names, old.month, new.month)):
        if was is not None and now is not None:
            for table in (names("abbreviated", locale=language), names("wide", locale=language)):
                found[bare(table[was]).rstrip(".")] = table[now].rstrip(".")
    return found


def _number(token: Token, old: Date, new: Date, document: Document, *, is_named: bool) -> str:
    number = token.number.value if token.number else None
    if number == old.year:
        return str(new.year)
    if number == old.day and is_named:
        endings = words_of(document)["day_endings"]
        is_ordinal = token.end - token.start > len(token.text)
        ending = endings.get(str(new.day), endings["other"]) if is_ordinal or not endings["other"] else ""
        return f"{new.day}{ending}"
    parts = {now for was, now in ((old.day, new.day), (old.month, new.month)) if was == number}
    return f"{parts.pop():0{len(token.text)}}" if len(parts) == 1 else ""
