"""HTML and Markdown, as the text that a reader of the page would see."""

import html
import re
from html.parser import HTMLParser

MARKDOWN = re.compile(
    r"""
      ^[ ]{0,3}\#{1,6}[ \t]+\S.{0,200}                                # heading
    | ^[ ]{0,3}(?:```|~~~).{0,40}                                     # fence
    | ^[ ]{0,3}(?:>|\*(?![ ]\*))[ ]+(?=[^\W\d_]).{1,200}(?=\n[ ]{0,3}[>*][ ])   # quotation or starred list
    | ^[ ]{0,3}\|?[ ]?:?-{3,200}:?[ ]?\|.{0,200}                      # rule under a table's header
    | \*\*[^\s*][^*\n]{0,300}\*\* | (?<!\w)__[^\s_][^_\n]{0,300}__    # bold
    | (?<![\w*€$£%])\*[^\W\d_][^*\n]{0,200}(?<=[^\W\d_]|[.!?])\*(?![\w*])  # italics, and no footnote mark
    | (?<!\w)_[^\W\d_][^_\n]{0,200}(?<=\S)_(?!\w)
    | ~~[^\s~][^~\n]{0,200}~~ | (?<!\w)`[^`\n]{1,200}`(?!\w)          # struck out, code
    | !?\[[^\[\]\n]{1,200}\]\([^()\s]{1,500}\)                        # link
    | </?(?:b|i|p|br|em|strong|ul|li|h[1-6])[ ]?/?>                   # HTML, which Markdown allows
    """,
    re.VERBOSE | re.MULTILINE,
)
_BLOCKS = "article|blockquote|br|d[dlt]|div|figcaption|figure|h[1-6]|hr|li|[ou]l|p|section|table|tr"
_UNSEEN = "del|iframe|s|script|strike|style|svg|title"
"""What is struck out is seen, but no longer stated."""
_TAG = re.compile(
    rf"</?(?:{_BLOCKS}|{_UNSEEN}|a|b|em|font|i|img|meta|small|span|strong|su[bp]|t[dh]|u)(?:\s[^<>]*)?/?>|<!--", re.I
)
_ENTITY = re.compile(r"&#?\w{1,30};")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def rendered(text: str) -> str:
    """Return `text` without its markup, one block a line. A text that has none comes back as it is."""
    if not _TAG.search(text):
        # Some exports escape their HTML once more.
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    if not _TAG.search(text):
        if not MARKDOWN.search(text):
            return text
        from markdown_it import MarkdownIt  # It is slow to import, and few texts need it.

        parser = MarkdownIt("commonmark", {"breaks": True, "html": False}).enable(["strikethrough", "table"])
        return "\n\n".join(_visible(parser.render(paragraph)) for paragraph in text.split("\n\n"))
    return _visible(text)


def _visible(markup: str) -> str:
    page = _Renderer()
    page.feed(markup)
    page.close()
    lines = (" ".join(filter(None, line.split(" "))).strip() for line in "".join(page.pieces).split("\n"))
    return "\n".join(filter(None, lines)).replace("•\n", "• ").removesuffix("•").strip()


class _Renderer(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._unseen = self._cells = 0
        self._raised = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._unseen += bool(re.fullmatch(_UNSEEN, tag))
        self._raised |= tag == "sup"
        if tag in ("td", "th"):
            self.pieces.append(" | " if self._cells else "")
            self._cells += 1
        elif re.fullmatch(_BLOCKS, tag):
            self._cells *= tag != "tr"
            self.pieces.append(" " if self._cells else "\n• " if tag == "li" else "\n")

    def handle_endtag(self, tag: str) -> None:
        self._unseen -= bool(self._unseen and re.fullmatch(_UNSEEN, tag))
        self._raised &= tag != "sup"
        if re.fullmatch(_BLOCKS, tag):
            self._cells *= tag not in ("tr", "table")
            self.pieces.append(" " if self._cells else "\n")

    def handle_data(self, data: str) -> None:
        # Raised digits stay raised, or the pence of "£19<sup>99</sup>" would make it £1999.
        if not self._unseen:
            self.pieces.append(re.sub(r"[\t\n]", " ", data.translate(_RAISED) if self._raised else data))
