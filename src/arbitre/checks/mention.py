"""Each mandatory mention stands in the text."""

from collections.abc import Iterable, Iterator, Sequence

from arbitre.languages import quoted, say
from arbitre.text.words import pieces_of
from arbitre.verdict import Fact, Finding


def findings(texts: Iterable[str], mentions: Sequence[str], language: str) -> Iterator[Finding]:
    """Yield a finding for each mention that stands in none of `texts`."""
    indexed = [pieces_of(text) for text in texts] if mentions else []
    for mention in mentions:
        if not any(next(pieces.find(mention), None) for pieces in indexed):
            message = say(language, "findings.mention.missing", mention=quoted(language, mention))
            yield Finding("mention", "error", message, fact=Fact(mention), code="mention.missing")
