"""How findings quote the text and the brief."""

from arbitre.languages import quoted, say
from arbitre.text.normalize import Span
from arbitre.verdict import Code, Fact, Finding, Severity, rule_of

_LONGEST_QUOTE = 120


def located(
    code: Code, severity: Severity, text: str, span: Span, advice: str, language: str, fact: Fact | None = None
) -> Finding:
    """Return the finding for `span` of `text`. Its message is the quote, then the advice."""
    quote = text[span[0] : span[1]]
    message = say(language, "findings.located", quote=cite(quote, language), advice=advice)
    return Finding(rule_of(code), severity, message, start=span[0], end=span[1], quote=quote, fact=fact, code=code)


def cite(words: str, language: str) -> str:
    """Return `words` in quotation marks, on one short line."""
    line = " ".join(words.split())
    return quoted(language, line if len(line) <= _LONGEST_QUOTE else line[:_LONGEST_QUOTE] + "…")
