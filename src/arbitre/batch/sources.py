"""The text that an item has in its shop, as a source of facts. Whatever a column overrules is masked."""

import re
from collections.abc import Callable, Iterable, Iterator

from arbitre import checks
from arbitre.brief import Brief
from arbitre.brief.facts import MASK
from arbitre.checks.conflicts import conflicts, line_at
from arbitre.checks.facts import index_of
from arbitre.languages import pattern
from arbitre.serialize import digest
from arbitre.text.lexicon import group, lexicon
from arbitre.text.markup import END_STRIKE, STRIKE, render, unescaped
from arbitre.text.normalize import Span, overlap
from arbitre.text.numbers import FINEST, tokenize
from arbitre.text.offsets import Mapped
from arbitre.text.parser import Document
from arbitre.text.sentences import statements
from arbitre.text.types import Figure
from arbitre.text.words import count_words, pieces_of

Fresh = Callable[[str], str]
"""Makes a source of a cell."""

_STRUCK = re.compile(f"{STRIKE}[^{END_STRIKE}]*{END_STRIKE}")
_ADDRESS = re.compile(r"""\b(?:src|href)\s*=\s*["']?([^\s"'>]+)""")
_FEWEST_WORDS = 3
"""Of a sentence that still says something once it is masked."""


def fingerprint(cell: str) -> str:
    """Return what stays the same when a shop stores a text and exports it again, and changes with any edit."""
    return digest((re.sub(r"[\s•\u2060]", "", _visible(cell)), _ADDRESS.findall(cell)))[:16]


def read(cell: str, columns: Brief, *, is_priced: bool) -> str:
    """Return a text's sentences, one a line. If the item `is_priced` by a column, they give no amount of money."""
    text, words = _visible(cell), lexicon(columns.language, mixed=True)
    text = "\n".join(" ".join(text[start:end].split()) for start, end in statements(text, tokenize(text, words), words))
    if not text or checks.excess(text, columns):
        return ""
    lines = _masked(text, [*_commercial(text, columns.language)] if is_priced else [])
    lines = overruled(lines, columns, ())
    return "\n".join(line for line in lines.split("\n") if MASK not in line or count_words(line) >= _FEWEST_WORDS)


def overruled(text: str, columns: Brief, outdated: Iterable[str]) -> str:
    """Return a source without what the columns contradict, nor the `outdated` values that they held before."""
    pieces = pieces_of(text)
    spans = [span for phrase in outdated if len(phrase) > 1 for span in pieces.find(phrase)]
    return _masked(text, [*spans, *conflicts(text, columns)])


def _visible(cell: str) -> str:
    return _STRUCK.sub("", render(unescaped(Mapped.of(cell))).visible.text)


def _commercial(text: str, language: str) -> Iterator[Span]:
    """Yield each amount and discount. An offer goes whole, as it would stand without its terms or after its end."""
    index = index_of(Brief(facts=text, language=language))
    for figure in (one for one in index.document.figures if _is_amount(one, index.document)):
        fact = index.fact(figure.span)
        if fact.start is not None and fact.end is not None:
            is_term = figure.bound and (figure.near | figure.wide) & (group("services") | group("fees"))
            yield line_at(text, fact.start) if is_term else (fact.start, fact.end)
    yield from (line_at(text, found.start()) for found in pattern("batch", "passing").finditer(text))


def _is_amount(figure: Figure, document: Document) -> bool:
    if figure.measures == "count" and not (figure.ordinal or figure.spelled):
        is_led = pattern("batch", "before_price").fullmatch(document.tokens[figure.first - 1].text)
        return figure.amounts[0].step == FINEST or bool(
            not figure.nouns and (is_led or figure.is_former or figure.bound)
        )
    is_discount = figure.measures == "share" and (figure.near & group("reductions") or figure.amounts[0].number < 0)
    return figure.measures == "money" or bool(is_discount)


def _masked(text: str, spans: Iterable[Span]) -> str:
    pieces: list[str] = []
    done = (0, 0)
    for span in sorted(spans):
        if not overlap(span, done):
            pieces += text[done[1] : span[0]], MASK
        done = span[0], max(span[1], done[1])
    return "".join([*pieces, text[done[1] :]])
