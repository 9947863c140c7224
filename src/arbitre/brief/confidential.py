"""Facts that are marked confidential. They are taken out as a brief is made, so nothing after it can leak them."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import takewhile

from arbitre import languages
from arbitre.serialize import Json
from arbitre.text.headers import header_text
from arbitre.text.lexicon import lexicon
from arbitre.text.markup import END_STRIKE, STRIKE, has_markup, render
from arbitre.text.offsets import Mapped
from arbitre.text.sentences import may_be_heading, sentences, unwrapped

BRACKET = re.compile(r" ?[(\[]([^][()]{1,300})[)\]]")
_PARTING = re.compile(r"[,:;.!]| [-–—/|]+ |[][()]")
_AMOUNT = re.compile(r"[$£€%]|\b(?:EUR|GBP|USD|CHF|euros?|pounds?|dollars?)\b", re.IGNORECASE)
_UNITS = re.compile(r"[^\w\s']|\b(?:eur|gbp|usd|chf|cad|ht|ttc|htva|(?:ex|inc)\w* (?:vat|tax)|meta)\b", re.IGNORECASE)
_AROUND_MARK = " .!:*()[]-"
_LONGEST_KEY = 100


def may_hold_secrets(text: str) -> bool:
    """Return whether any word of a mark is there. Few briefs have one, and this is far quicker than finding them."""
    # A search that ignores case is many times slower. It also takes the Turkish letters for an "i".
    folded = header_text(text).replace("-", " ").replace("İ", "i").replace("ı", "i").casefold()
    return bool(re.search(languages.pattern("private", "hint").pattern, folded))


def without_secrets(facts: Json, named: Collection[str] = ()) -> Json:
    """Return the facts without what is marked, or None if that is all of them. A `named` key is no mark."""
    if isinstance(facts, Mapping):
        answers = lexicon(languages.DEFAULT, mixed=True).answers | {"1": True}
        secret = {key for key in facts if key not in named and is_secret_key(key)}
        if any(answers.get(str(facts[key]).lower()) for key in secret):
            return None  # The record says "confidential: true" of itself.
        return {key: without_secrets(value) for key, value in facts.items() if key not in secret} or None
    if isinstance(facts, list):
        return [without_secrets(item, named) for item in facts]
    if not isinstance(facts, str) or not may_hold_secrets(facts):
        return facts
    seen = render(Mapped.of(facts)).visible.text if has_markup(facts) else facts
    lines = unwrapped(re.sub(f"[{STRIKE}{END_STRIKE}]", "~~", seen))
    kept = list(_public_lines(lines))
    return facts if kept == lines else "\n".join(kept).strip()


@lru_cache(maxsize=1024)
def is_secret_key(key: str) -> bool:
    words = header_text(key[:_LONGEST_KEY])
    return any(_says("mark", part.replace("-", " ")) for part in _PARTING.split(words)) or _has("phrase", words)


def is_private_key(key: str, kind: str = "column") -> bool:
    """Return whether a header means a cost, a margin, a supplier, a stock level or an internal note."""
    words = _UNITS.sub(" ", header_text(BRACKET.sub("", key[:_LONGEST_KEY])).replace("’", "'"))
    return _says(kind, " ".join(words.split()))


def _public_lines(lines: list[str]) -> Iterator[str]:
    kept: list[str] = []
    covered: list[str] | None = None
    for whole in lines:
        line = BRACKET.sub(_without_secret_figure, whole)
        # A mark on a line of its own covers all that follows, up to a paragraph with a heading.
        if covered and any(covered) and not covered[-1] and may_be_heading(line):
            covered = None
        if covered is not None:
            covered.append(line)
        elif _says("mark", line) and (len(lines) > 1 or not _says("loose_mark", line)):
            covered = []
        elif not _is_secret(line):
            kept.append(line)
        else:
            # A mark in a sentence covers the rest of the line, and one that is a sentence covers all of it.
            found = [line[start:end] for start, end in sentences(line, lexicon(languages.DEFAULT, mixed=True))]
            if not any(_says("mark", sentence) for sentence in found):
                kept += filter(None, [" ".join(takewhile(lambda sentence: not _is_secret(sentence), found))])
    # With nothing below it, the mark is about the line above.
    yield from kept[:-1] if covered == [] else kept


def _is_secret(note: str) -> bool:
    """Return whether a note holds a mark such as "(confidential)", which covers all of it."""
    first, *rest = [part for part in _PARTING.split(note.replace("_", " ")) if part.strip()] or [""]
    # "Storage: 64 GB (internal)" marks nothing, where "we pay £12 (internal)" does.
    is_priced = bool(_AMOUNT.search(note))
    if any(_says("mark", part) and (is_priced or not _says("loose_mark", part)) for part in rest):
        return True
    is_set_apart = f"{first}:" in note or f"[{first}]" in note
    is_label = bool(rest) and _says("mark", first) and (not _says("loose_mark", first) or is_set_apart)
    return is_label or _has("phrase", note) or (_has("ban", note) and any(map(str.isdigit, note)))


def _without_secret_figure(bracket: re.Match[str]) -> str:
    """In "£30 (cost £12, confidential)", the mark covers only its bracket."""
    return "" if any(map(str.isdigit, bracket[1])) and _is_secret(bracket[1]) else bracket[0]


def _says(kind: str, words: str) -> bool:
    return bool(languages.pattern("private", kind).fullmatch(words.strip(_AROUND_MARK + "\u00a0")))


def _has(kind: str, words: str) -> bool:
    return bool(languages.pattern("private", kind).search(words))
