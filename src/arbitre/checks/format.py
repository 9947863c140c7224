"""The text is ready to publish: no markup but its format's, no chat around it, no blank left to fill."""

import html
import re
from collections.abc import Iterator
from itertools import chain, islice

from arbitre import languages
from arbitre.brief.brief import Format
from arbitre.brief.facts import MASK
from arbitre.checks.html import html_faults
from arbitre.checks.messages import located
from arbitre.checks.points import BULLET
from arbitre.checks.text import Text
from arbitre.text.markdown import MARKDOWN
from arbitre.text.markup import ENTITY
from arbitre.text.normalize import Span, plain
from arbitre.text.tags import tags
from arbitre.verdict import Code, Finding

_PLACEHOLDER = re.compile(
    r"""
    (?=[\[{<XTLl_]) (?:  # Most places open none.
      \[(?!sic\]|x\])[^\[\]\n]{0,40}[^\W\d_][^\[\]\n]{0,60}\](?![(\[:])
    | \{\{[^{}\n]{1,60}\}\} | \{[^\W\d][\w .'’-]{0,60}\}
    | <(?!think>)[^\W\d_][\w '’-]{1,60}>
    | (?<![\w-])X{2,4}(?=[ \u00a0\u202f]?[€%]) | (?<=[£$€])X{1,4}\b | \bXX(?:[ ./-]XX+){1,4}\b
    | \bTODO\b | (?i:\blorem[ ]ipsum\b) | (?<!_)_{4,60}(?!_) )
    """,
    re.VERBOSE,
)
_CHAT_REACH = 400
"""Chat stands within this many characters of either end of the text."""


def findings(text: Text, form: Format | None, brief_text: str, language: str) -> Iterator[Finding]:
    """Yield each fault of format. What the brief itself holds, such as the [Prénom] of a mail merge, is allowed."""

    def finding(code: Code, words: str, span: Span, message: str = "") -> Finding:
        return located(code, "error", words, span, languages.say(language, f"findings.{message or code}"), language)

    source, seen = text.source, text.document.text
    faults: list[tuple[Code, Span]] = [("format.chat", span) for span in chat(seen)]
    faults += [("format.placeholder", match.span()) for match in _PLACEHOLDER.finditer(seen)]
    known = plain(brief_text) if faults else ""
    for code, (start, end) in faults:
        if plain(seen[start:end]) not in known:
            yield text.in_source(finding(code, seen, (start, end)))
    if MASK in brief_text and (at := seen.find(MASK)) >= 0:
        # It is in the brief, but as a gap in a fact.
        yield text.in_source(finding("format.placeholder", seen, (at, at + len(MASK))))
    found = tags(source) if "<" in source else []
    if form in ("markdown", "html"):
        yield from (finding(code, source, span) for code, span in html_faults(source, found))
    else:
        entities = (match.span() for match in ENTITY.finditer(source) if html.unescape(match[0]) != match[0])
        for span in islice(chain(((tag.start, tag.end) for tag in found), entities), 1):
            yield finding("format.markdown", source, span)
    unbulleted = BULLET.sub(lambda bullet: " " * len(bullet[0]), source) if text.is_list else source
    for match in MARKDOWN.finditer(unbulleted) if form != "markdown" else ():
        if not any(tag.start <= match.start() < tag.end for tag in found):
            yield finding("format.markdown", source, match.span(), "format.not_html" * (form == "html"))


def chat(text: str) -> Iterator[Span]:
    start = len(text) - len(text.lstrip())
    opening = languages.pattern("chat", "opening").match(text, start, start + _CHAT_REACH)
    if opening:
        yield opening.span()
    after = opening.end() if opening else 0
    if closing := languages.pattern("chat", "closing").search(text, max(len(text) - _CHAT_REACH, after)):
        yield closing.span()
