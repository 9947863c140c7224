"""Markdown to HTML, with each word still tied to its place."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from arbitre.text.offsets import Mapped

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

MARKDOWN = re.compile(
    r"""
    (?:^|(?=[*_~`!\[])) (?:                                           # Most places open no mark at all.
      ^[ ]{0,3}\#{1,6}[ \t]+\S.{0,200}                                # heading
    | ^[ ]{0,3}(?:```|~~~).{0,40}                                     # fence
    | ^[ ]{0,3}(?:>|\*(?![ ]\*))[ ]+(?=[^\W\d_]).{1,200}(?=\n[ ]{0,3}[>*][ ])   # quotation or starred list
    | ^[ ]{0,3}\|?[ ]?:?-{3,200}:?[ ]?\|.{0,200}                      # rule under a table's header
    | \*\*[^\s*][^*\n]{0,300}\*\* | (?<!\w)__[^\s_][^_\n]{0,300}__    # bold
    | (?<![\w*€$£%])\*[^\W\d_][^*\n]{0,200}(?<=[^\W\d_]|[.!?])\*(?![\w*])  # italics, and no footnote mark
    | (?<!\w)_[^\W\d_][^_\n]{0,200}(?<=\S)_(?!\w)
    | ~~[^\s~][^~\n]{0,200}~~ | (?<!\w)`[^`\n]{1,200}`(?!\w)          # struck out, code
    | !?\[[^\[\]\n]{0,200}\]\([^()\s]{1,500}(?:[ ]"[^"\n]{0,200}")?\) # link or image
    )
    """,
    re.VERBOSE | re.MULTILINE,
)
_TIMES = re.compile(r"(?<=\d)\*(?=\d)")
_BRACKET = re.compile("<")
_LINE = re.compile(r"^|\r\n?|\n|\Z")
_TARGET = re.compile(r"""[^\]]{0,300}\]\(\s*<?([^\s>)]{0,2000})[^)]{0,300}\)""")
_UNBROKEN = re.compile(r"[^|\n]+|[|\n]")
"""The source has other characters around a table's bar or the end of a line."""
_REACH = 1000
"""How much markup may part two pieces of text on a line."""


def as_html(source: Mapped) -> Mapped:
    source = source.sub(_TIMES, lambda _: r"\*")  # 150*60*90 holds no italics.
    return Mapped.join(_Converter(source).pieces())


class _Converter:
    """markdown-it gives the line of a block and no place within it, so each piece of text is sought from the last."""

    def __init__(self, source: Mapped) -> None:
        self._source = source
        self._lines = [line.end() for line in _LINE.finditer(source.text)]
        self._at = 0

    def pieces(self) -> Iterator[Mapped | str]:
        for token in _parser().parse(self._source.text):
            if token.map:
                first = token.map[0]
                self._at = max(self._at, self._lines[first])
                if first and not token.level and not self._source.text[self._lines[first - 1] : self._at].strip():
                    yield "<hr>"
            for one in token.children or [token]:
                yield from self._piece(one)

    def _piece(self, token: "Token") -> Iterator[Mapped | str]:
        if token.type in ("image", "link_close"):
            if token.markup != "autolink" and (target := _TARGET.match(self._source.text, self._at)):
                self._at = target.end()
                yield from ('<a href="', self._source[slice(*target.span(1))], '"></a>') if token.nesting else ()
        elif token.content:
            pieces = Mapped.join(map(self._find, _UNBROKEN.findall(token.content)))
            yield pieces.sub(_BRACKET, lambda _: "&lt;") if token.type == "text" else pieces
        elif token.tag and token.type != "link_open":
            yield f"</{token.tag}>" if token.nesting < 0 else f"<{token.tag}>"

    def _find(self, words: str) -> Mapped | str:
        start = self._source.text.find(words, self._at, self._at + len(words) + _REACH)
        if start < 0 or words.isspace():
            return words
        self._at = start + len(words)
        return self._source[start : self._at]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # It is slow to import, and few texts need it.

    # Without these rules, each piece of text is as it stands in the source, and an indented line is no code.
    unwanted = ["entity", "text_join", "code", "reference"]
    return MarkdownIt("commonmark").enable(["strikethrough", "table"]).disable(unwanted)
