"""No forbidden term stands in the text, as whole words, in any inflection."""

from collections.abc import Iterator, Sequence

from arbitre.brief import Field
from arbitre.checks.messages import located
from arbitre.checks.text import Text
from arbitre.languages import quoted, say
from arbitre.text.normalize import Span, bare, plain
from arbitre.text.tags import TAG
from arbitre.text.words import Pieces, forms, pieces_of, split
from arbitre.verdict import Finding


def findings(text: Text, part: Field, language: str) -> Iterator[Finding]:
    def found(words: str, some: Sequence[str]) -> Iterator[Finding]:
        for span, term in occurrences(words, some, part.language or language):
            advice = say(language, "findings.forbidden.term", term=quoted(language, term))
            yield located("forbidden.term", "error", words, span, advice, language)

    # A term such as "<br>" or "**" forbids markup, which a reader does not see. In HTML, "#" is a sign like another.
    marks = "" if part.format == "html" else "*#_`"
    markup = [term for term in part.must_avoid if TAG.search(term) or not term.strip(marks)]
    terms = [term for term in part.must_avoid if term not in markup]
    # A forbidden name may stand in a link's address. A sign such as "=" only spells that address.
    signs = [term for term in terms if not any(map(str.isalnum, term))]
    yield from found(text.source, markup)
    yield from map(text.in_source, found(text.document.text[: text.visible], signs))
    yield from map(text.in_source, found(text.document.text, [term for term in terms if term not in signs]))


def occurrences(text: str, terms: Sequence[str], language: str) -> list[tuple[Span, str]]:
    """Return each place where one of `terms` stands, with that term."""
    if not terms:
        return []
    pieces = pieces_of(text)
    return sorted({span: term for term in terms for span in _find(pieces, term, language)}.items())


def _find(pieces: Pieces, term: str, language: str) -> Iterator[Span]:
    words = [word for word in split(term) if plain(word) != "-"]
    if not words:
        # The term is a dash, and forbids that very dash.
        yield from (pieces.span(at, at) for at in pieces.places.get("-", ()) if pieces.written[at] == term)
        return
    for form in forms(words[0], language):
        for first in pieces.places.get(form, ()):
            if (last := _match(pieces.written, first, words, language)) is not None:
                yield pieces.span(first, last)


def _match(written: list[str], at: int, words: list[str], language: str) -> int | None:
    """Return the index of the last word, if `words` stand from `at` on. A hyphen counts as a space."""
    for word in words:
        at += at < len(written) and plain(written[at]) == "-"
        if at >= len(written) or not _is_form(written[at], word, language):
            return None
        at += 1
    return at - 1


def _is_form(written: str, word: str, language: str) -> bool:
    """Return whether `written` is a form of `word`. Only a short word's last accent counts: "sale" is not "salé"."""
    if len(word) <= 4 and bare(written) == bare(word) and not written.isupper():
        return plain(written)[-1:] == plain(word)[-1:]
    return bare(written) in forms(word, language)
