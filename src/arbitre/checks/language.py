"""The text is in its field's language, or else in the brief's."""

import re
from collections.abc import Iterator

from arbitre.brief import Brief, Field
from arbitre.languages import detect, say
from arbitre.text.parser import Document
from arbitre.verdict import Finding

_NAME = re.compile(r"(?<=[\w,] )[A-ZÀ-Þ]\w*")
_SAMPLE = 5000
_SURE_WORDS = 4


def findings(document: Document, part: Field, brief: Brief) -> Iterator[Finding]:
    """Yield a finding if the text is plainly in another language. Names say nothing of that."""
    words = _NAME.sub("", document.text[:_SAMPLE])
    wanted = part.language or brief.language
    if detect(words, prefer=wanted, at_least=_SURE_WORDS) == wanted:
        return
    if part.language:
        message = say(brief.language, "findings.language.field", name=name_of(wanted, brief.language))
        yield Finding("language", "error", message, code="language.other")
    else:
        message = say(brief.language, "findings.language.other")
        yield Finding("language", "warning" if brief.language_guessed else "error", message, code="language.other")


def name_of(code: str, language: str) -> str:
    """Return what a language is called in `language`."""
    from babel import Locale  # It is slow to import, and few briefs need it.

    return str(Locale(language).languages[code])
