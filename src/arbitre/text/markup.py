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
_BLOCKS = "article|blockquote|br|d[lt]|div|figcaption|figure|h[1-6]|hr|li|[ou]l|p|section|table|tr"
_UNSEEN = "iframe|script|style|svg|title"
_STRUCK = "del|s|strike"
_GAP = "\ufffc"
"""Stands where something was struck out. It is still seen, but no longer stated."""
_TAG = re.compile(
    rf"</?(?:{_BLOCKS}|{_UNSEEN}|{_STRUCK}|dd|a|b|em|font|i|img|meta|small|span|strong|su[bp]|t[dh]|u)(?:\s[^<>]*)?/?>|<!--",
    re.I,
)
_ENTITY = re.compile(r"&(?:amp;(?=#?\w{1,30};))?(#?\w{1,30};)")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def rendered(text: str) -> str:
    """Return `text` without its markup, one block a line. A text that has none comes back as it is."""
    if not _TAG.search(text):
        # Some exports escape their HTML once more.
        text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]}"), text)
    if not _TAG.search(text):
        if not MARKDOWN.search(text):
            return text
        from markdown_it import MarkdownIt  # It is slow to import, and few texts need it.

        parser = MarkdownIt("commonmark", {"breaks": True, "html": False}).enable(["strikethrough", "table"])
        paragraphs = re.sub(r"(?<=\d)\*(?=\d)", r"\\*", text).split("\n\n")  # 150*60*90 holds no italics.
        return "\n\n".join(_visible(parser.render(paragraph)) for paragraph in paragraphs)
    return _visible(text)


def _visible(markup: str) -> str:
    page = _Renderer()
    page.feed(markup)
    page.close()
    # "£99 £79" reads as well without its first price. "Was £99, now £79" does not, so its line goes.
    text = re.sub(rf"(^|• |: )\s*{_GAP}+", r"\1", "".join(page.pieces), flags=re.MULTILINE)
    lines = (" ".join(filter(None, line.split(" "))).strip(" \u00a0") for line in text.split("\n") if _GAP not in line)
    text = "\n".join(filter(None, lines)).replace("•\n", "• ").removesuffix("•")
    return text.replace("\f", "\n").strip()


class _Renderer(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._hiding: list[str] = []
        """The element that hides its content, then those of the same name that are open inside it."""
        self._cells = 0
        self._raised = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        style = (dict(attrs).get("style") or "").replace(" ", "").lower()
        is_struck = re.fullmatch(_STRUCK, tag) or "line-through" in style
        hides = tag not in ("br", "hr", "img") and (is_struck or re.fullmatch(_UNSEEN, tag) or "display:none" in style)
        if self._hiding or hides:
            self.pieces.append(_GAP if is_struck and not self._hiding else "")
            self._hiding += [tag] if self._hiding[:1] in ([], [tag]) else []
        elif tag in ("td", "th", "dd"):
            self.pieces.append(" | " if self._cells else "")
            self._cells += 1
        elif re.fullmatch(_BLOCKS, tag):
            self._cells *= tag not in ("tr", "dt")
            # A form feed stands for the empty line above a heading, since other empty lines are dropped.
            self.pieces.append(" " if self._cells else "\n• " if tag == "li" else "\n\f" if tag[1:].isdigit() else "\n")
            self._cells += tag == "dt"
        self._raised |= tag == "sup"

    def handle_endtag(self, tag: str) -> None:
        self._raised &= tag != "sup"
        if self._hiding:
            self._hiding = self._hiding[self._hiding[0] == tag :]
        elif re.fullmatch(_BLOCKS, tag):
            self._cells *= tag not in ("tr", "table", "dl")
            self.pieces.append(" " if self._cells else "\n")

    def handle_data(self, data: str) -> None:
        # Raised digits stay raised, or the pence of "£19<sup>99</sup>" would make it £1999.
        if not self._hiding:
            self.pieces.append(re.sub(r"[\t\n\f]", " ", data.translate(_RAISED) if self._raised else data))
