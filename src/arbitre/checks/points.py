"""A list field's text, however it is given, as its points: one a line, with no bullet."""

import re
from collections.abc import Sequence

from arbitre.text.offsets import Mapped
from arbitre.text.tags import BLOCKS, tags

BULLET = re.compile(r"^[^\S\n]*(?:(?:[-*·–—▪●✓✔]|\d\d?[.)])(?:[^\S\n]+|$)|•[^\S\n]*)+", re.MULTILINE)
"""A dash or a rank needs its space, so "-18 °C" and "1.5 L" stay whole."""
_LIST_TAGS = ("ul", "ol", "li")
_SPACES = re.compile(r"\s{2,}|[\n\r]")
_DOUBLE_SPACES = re.compile(" {2,}")
_AROUND_LINES = re.compile(r"\A\s+|(?<!\s)(?:\s+\Z|[^\S\n]*\n\s*)")


def from_list(points: Sequence[str]) -> str:
    """Return the points one a line."""
    return "\n".join(_SPACES.sub(" ", point.strip()) for point in points)


def plain(text: str) -> str:
    """Return the text as a draft holds it."""
    return unlisted(Mapped.of(text)).text


def unlisted(source: Mapped) -> Mapped:
    """Return each line or `<li>` on a line of its own, without its bullet. Tags within a line are kept."""
    pieces: list[Mapped | str] = []
    done, in_item = 0, False
    for tag in (one for one in tags(source.text) if one.name in BLOCKS):
        before = source[done : tag.start]
        pieces.append(before.sub(_SPACES, lambda _: " ") if in_item else before)
        pieces.append(" " if in_item and tag.name not in _LIST_TAGS else "\n")
        done, in_item = tag.end, tag.name == "li" and tag.opens if tag.name in _LIST_TAGS else in_item
    lines = Mapped.join([*pieces, source[done:]]).sub(BULLET, lambda _: "").sub(_DOUBLE_SPACES, lambda _: " ")
    return lines.sub(_AROUND_LINES, lambda gap: "\n" if gap.start() > 0 and gap.end() < len(lines.text) else "")
