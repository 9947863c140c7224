"""The text is ready to publish: no Markdown in plain text, no chat around it, no blank left to fill."""

import re
from collections.abc import Iterator

from arbitre import languages
from arbitre.checks.messages import located
from arbitre.text.markup import MARKDOWN
from arbitre.text.normalize import Span, plain
from arbitre.verdict import Code, Finding

_PLACEHOLDER = re.compile(
    r"""
      \[(?!sic\]|x\])[^\[\]\n]{0,40}[^\W\d_][^\[\]\n]{0,60}\](?![(\[:])
    | \{\{[^{}\n]{1,60}\}\} | \{[^\W\d][\w .'’-]{0,60}\}
    | <(?!(?:b|i|p|br|em|strong|ul|li|h[1-6]|think)>)[^\W\d_][\w '’-]{1,60}>
    | (?<![\w-])X{2,4}(?=[ \u00a0\u202f]?[€%]) | (?<=[£$€])X{1,4}\b | \bXX(?:[ ./-]XX+){1,4}\b
    | \bTODO\b | (?i:\blorem[ ]ipsum\b) | (?<!_)_{4,60}(?!_)
    """,
    re.VERBOSE,
)
_CHAT_REACH = 400
"""Chat stands within this many characters of either end of the text."""


def findings(text: str, markdown: bool, brief_text: str, language: str) -> Iterator[Finding]:
    """Yield each fault of format. What the brief itself holds, such as the [Prénom] of a mail merge, is allowed."""
    faults: list[tuple[Code, Span]] = [("format.chat", span) for span in chat(text)]
    faults += [("format.placeholder", match.span()) for match in _PLACEHOLDER.finditer(text)]
    if not markdown:
        faults += [("format.markdown", match.span()) for match in MARKDOWN.finditer(text)]
    known = plain(brief_text) if faults else ""
    for code, (start, end) in faults:
        if code == "format.markdown" or plain(text[start:end]) not in known:
            advice = languages.say(language, f"findings.{code}")
            yield located(code, "error", text, (start, end), advice, language)


def chat(text: str) -> Iterator[Span]:
    start = len(text) - len(text.lstrip())
    opening = languages.pattern("chat", "opening").match(text, start, start + _CHAT_REACH)
    if opening:
        yield opening.span()
    after = opening.end() if opening else 0
    if closing := languages.pattern("chat", "closing").search(text, max(len(text) - _CHAT_REACH, after)):
        yield closing.span()
