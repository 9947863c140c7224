"""HTML and Markdown, as the text that a reader of the page would see."""

import html
import re
from typing import NamedTuple

from arbitre.text.markdown import MARKDOWN, as_html
from arbitre.text.offsets import Mapped
from arbitre.text.tags import BLOCKS, STRUCK, TAG, UNSEEN, Tag, tags

STRIKE, END_STRIKE = "\ufff9", "\ufffb"
"""These enclose a figure that is struck out. It is still seen, but no longer holds."""
CELL = " | "
ENTITY = re.compile(r"&(?:amp;(?=#?\w{1,30};))?(#?\w{1,30};)")

_ESCAPE = re.compile(r"(?:\\r)?\\n(?![a-z]+[\\.]\w)|(?<=\d)\\,|\\,(?= )")
_HREF = re.compile(r"""href\s*=\s*["']?\s*(?:(?:mailto|tel):([^\s"'>?]+)|(https?://[^\s"'>]+))""", re.IGNORECASE)
_SPACES = re.compile(r"\s{2,}|[\t\n\r]")
# A vertical tab stands for a line break of the markup's, and a form feed for an empty line.
_BREAKS = re.compile(r"(?<!\s)[^\S\v\f]*[\v\f]\s*")
_LOOSE_BULLET = re.compile(r"•(?: ?\n+•){0,9} ?\n+|\n?•\s*\Z")
_CELL_EDGE = re.compile(r"(?<! ) {1,20}\| {1,20}")
_DIGITS = re.compile(r"\d+")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LAYOUT = re.compile(rf"^• |[{STRIKE}{END_STRIKE}]| \|(?= )", re.MULTILINE)


class Page(NamedTuple):
    visible: Mapped
    """One block a line, a bullet before each item, and CELL between the cells of a row."""
    links: list[Mapped]
    """The addresses that its links lead to."""

    @property
    def whole(self) -> Mapped:
        """Return all that the page states: its text, then its links, one a line."""
        if not self.links:
            return self.visible
        return Mapped.join([self.visible, *(piece for link in self.links for piece in ("\n", link))])


def render(source: Mapped) -> Page:
    """Return the page that `source` makes. A text with no markup comes back as it is."""
    if not TAG.search(source.text):
        source = source.sub(ENTITY, _character)  # Some exports escape their HTML once more.
    if MARKDOWN.search(source.text):
        source = as_html(source)
    elif not TAG.search(source.text):
        return Page(source, [])
    return _Renderer(source).page()


def has_markup(text: str) -> bool:
    return bool(TAG.search(text) or ENTITY.search(text) or _ESCAPE.search(text) or MARKDOWN.search(text))


def unescaped(cell: Mapped) -> Mapped:
    r"""Return a cell without the backslashes of a shop's export, as in "1\,5 L" and "Oak\n40 cm"."""
    return cell.sub(_ESCAPE, lambda escape: "\n" if escape[0][-1] == "n" else ",")


def seen(text: str) -> str:
    """Return the characters that count towards the length of `text`: neither its markup nor the layout it makes."""
    source = Mapped.of(text)
    return without_layout(source, render(source))


def without_layout(source: Mapped, page: Page) -> str:
    """Return what `seen` does, for a source that is already rendered."""
    return source.text if page.visible is source else _LAYOUT.sub("", page.visible.text).replace("\n\n", "\n")


def one_line(rendered: str) -> str:
    """Return rendered text as a model is shown it. What is struck through keeps Markdown's marks."""
    return " ".join(rendered.replace(STRIKE, "~~").replace(END_STRIKE, "~~").split())


def _character(entity: re.Match[str]) -> str:
    return html.unescape(f"&{entity[1]}")


class _Renderer:
    def __init__(self, source: Mapped) -> None:
        self._source = source
        self._pieces: list[Mapped | str] = []
        self._links: list[Mapped] = []
        self._open: dict[str, int] = {}
        """How many elements of each name are open."""
        self._hidden: tuple[str, int] | None = None
        self._struck: tuple[str, int] | None = None
        """For each, the name of the element and how many such were open outside it."""
        self._cells = 0

    def page(self) -> Page:
        done = 0
        for tag in tags(self._source.text):
            self._text(self._source[done : tag.start])
            self._tag(tag)
            done = tag.end
        self._text(self._source[done:])
        text = Mapped.join(self._pieces).sub(_CELL_EDGE, lambda _: CELL).sub(ENTITY, _character)
        text = text.sub(_BREAKS, lambda gap: "\n\n" if "\f" in gap[0] else "\n")
        text = text.sub(_LOOSE_BULLET, lambda bullet: "• " if bullet[0][-1] == "\n" else "")
        visible = text[len(text.text) - len(text.text.lstrip()) : len(text.text.rstrip())]
        return Page(visible, [link.sub(ENTITY, _character) for link in self._links])

    def _text(self, text: Mapped) -> None:
        if self._hidden or not text.text:
            return
        if any(self._open.values()):
            text = text.sub(_SPACES, lambda _: " ")  # Outside any element, lines are the writer's own.
        if self._open.get("sup"):
            # Raised digits stay raised, or the pence of "£19<sup>99</sup>" would make it £1999.
            text = text.sub(_DIGITS, lambda digits: digits[0].translate(_RAISED))
        if not self._struck:
            self._pieces.append(text)
        elif _DIGITS.search(text.text):
            self._pieces += STRIKE, text, END_STRIKE

    def _tag(self, tag: Tag) -> None:
        outer = max(self._open.get(tag.name, 0) - (not tag.opens), 0)
        self._open[tag.name] = outer + (not tag.closes)
        style = tag.attributes.get("style", "").replace(" ", "").lower()
        if not tag.opens:
            self._hidden = None if self._hidden == (tag.name, outer) else self._hidden
            self._struck = None if self._struck == (tag.name, outer) else self._struck
        elif not tag.closes and (tag.name in UNSEEN or "display:none" in style or "hidden" in tag.attributes):
            self._hidden = self._hidden or (tag.name, outer)
        elif not tag.closes and (tag.name in STRUCK or "line-through" in style):
            self._struck = self._struck or (tag.name, outer)
        if self._hidden:
            return
        self._pieces.append(self._layout(tag))
        if tag.name == "a" and (target := _HREF.search(self._source.text, tag.start, tag.end)):
            self._links.append(self._source[slice(*target.span(target.lastindex or 0))])

    def _layout(self, tag: Tag) -> str:
        """Return what the tag puts between the words on either side of it."""
        if tag.name in ("td", "th", "dd", "dt") and tag.opens:
            self._cells = 1 if tag.name == "dt" else self._cells + 1
            return CELL if self._cells > 1 else "\v"
        if tag.name in ("tr", "table", "dl"):
            self._cells = 0
        if tag.name not in BLOCKS or tag.name == "dt":
            return ""
        if self._cells:
            return " "
        if tag.opens and tag.name == "li":
            return "\v• "
        return "\f" if tag.opens and (tag.name == "hr" or tag.name[1:].isdigit()) else "\v"
