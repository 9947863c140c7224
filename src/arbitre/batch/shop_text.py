"""A text as a shop's cell takes it, and as it comes back."""

import html
import re
from collections.abc import Iterator
from itertools import groupby

from arbitre.batch.shop import Target
from arbitre.brief import Brief, Field, parts
from arbitre.checks import points
from arbitre.files.sheets import Row
from arbitre.text.markup import seen
from arbitre.text.tags import TAG
from arbitre.workshop.drafts import Draft, text_of

_BULLET = re.compile(r"^ *[-*+•] +", re.MULTILINE)
_MEDIA = re.compile(r"<img\b[^<>]*>|<(iframe|video)\b.{0,2000}?</\1>", re.IGNORECASE | re.DOTALL)
_JOINER = "\u2060"
"""Nobody sees it, and a spreadsheet takes what follows for text."""


def cell_of(target: Target, brief: Brief, draft: Draft) -> str:
    """Return the texts that go in a column, joined and in its format. It never begins as a formula does."""
    fields = parts(brief)
    own = ((text_of(draft, name).strip(), fields[name]) for name in target.fields)
    texts = [(points.plain(text) if part.items else text, part) for text, part in own if text]
    if target.format == "html" or (not target.format and any(part.format == "html" for _, part in texts)):
        cell = "\n".join(_as_html(text, part, alone=len(texts) == 1) for text, part in texts)
        return cell.replace("\\n", "&#92;n")  # WooCommerce would make a line break of it.
    cell = "\n\n".join(_as_text(text, part, target) for text, part in texts)
    # A title, a snippet or a feed's cell has one line.
    return _harmless(re.sub(r"[\t\n\r]+", " ", cell) if target.format else cell)


def with_media(cell: str, old: str) -> str:
    """Return new HTML, then the pictures and videos of the old that it lacks. No model could write those again."""
    return "\n".join([cell, *(found[0] for found in _MEDIA.finditer(old) if found[0] not in cell)])


def marked(target: Target, cell: str) -> str:
    """Return a text under the mark that says a model wrote it, as Merchant Center spells that."""
    return '{}:"{}"'.format(target.mark, cell.replace('"', '""'))


def live(target: Target, row: Row) -> str:
    """Return the text that the shop shows for a row."""
    plain = row.cells[target.index] if target.index is not None else ""
    if plain or target.marked_index is None:
        return plain
    text = row.cells[target.marked_index].partition(":")[2].strip()
    return text[1:-1].replace('""', '"') if text[:1] == text[-1:] == '"' else text


def _as_html(text: str, part: Field, *, alone: bool) -> str:
    if part.format == "markdown":
        from markdown_it import MarkdownIt

        return str(MarkdownIt().enable("table").render(_bulleted(text, "*") if part.items else text)).strip()
    if part.format == "html" and not part.items:
        is_harmless = text == _harmless(text)
        if TAG.search(text):
            return text if is_harmless else f"<div>{text}</div>"
        if alone and is_harmless and "\n" not in text:
            return text
    safe = text if part.format == "html" else html.escape(text, quote=False)
    return "\n".join(_blocks((_bulleted(safe, "•") if part.items else safe).splitlines()))


def _bulleted(lines: str, bullet: str) -> str:
    return "\n".join(f"{bullet} {line}" for line in lines.splitlines())


def _blocks(lines: list[str]) -> Iterator[str]:
    for kind, run in groupby(lines, lambda line: "list" if _BULLET.match(line) else line.strip() and "paragraph"):
        if kind == "list":
            yield "<ul>{}</ul>".format("".join(f"<li>{_BULLET.sub('', line)}</li>" for line in run))
        elif kind:
            yield f"<p>{'<br>'.join(run)}</p>"


def _as_text(text: str, part: Field, target: Target) -> str:
    shown = seen(text) if target.format and part.format != "plain" else text
    if part.items:
        return _bulleted(shown, "•")
    # Markdown has a bullet that no spreadsheet takes for a minus.
    return _BULLET.sub(lambda bullet: re.sub("[-+]", "*" if part.format == "markdown" else "•", bullet[0]), shown)


def _harmless(text: str) -> str:
    if re.match(r"-\d", text):
        return f"−{text[1:]}"
    return _JOINER + text if text.startswith(("=", "+", "-", "@")) else text
