"""New cells in a CSV or a TSV, whose other characters stay as they are."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from arbitre.files.sheets.csv import undeclared
from arbitre.files.sheets.lines import cleaned, raw_lines, read_lines
from arbitre.files.sheets.quoting import Rule, read_records, rule_of, write_cell
from arbitre.files.sheets.reader import Sheet
from arbitre.files.sheets.rewriting.changes import Changes, Notes, Texts
from arbitre.files.sheets.rewriting.text import codecs_of
from arbitre.languages.messages import message

_QUOTED_CELL = re.compile(r'(?:^|\t) *"')
_BREAKS = re.compile(r"[\t\n\u2028\u2029]+")


def write(old: BinaryIO, new: BinaryIO, sheet: Sheet, changes: Changes, added: Texts, notes: Notes) -> None:
    def lines() -> Iterator[str]:
        return undeclared(read_lines(old, sheet.dialect.encoding, sheet.name))

    delimiter, (reading, writing) = sheet.dialect.delimiter, codecs_of(old, sheet)
    rule = rule_of(lines, delimiter)
    # Where no cell has quotes around it, nothing shows that the shop would take a line break inside them.
    is_feed = rule == "literal" or (delimiter == "\t" and not any(map(_QUOTED_CELL.search, lines())))
    header: tuple[list[str], Texts] | None = None
    for number, (raw, cells) in enumerate(_records(raw_lines(old, reading, sheet.name), delimiter, rule)):
        texts = changes.take(number)
        if added and number == sheet.origin.header_row:
            header = cells, texts
        elif header and any(map(str.strip, cells)):
            # Shops refuse a row that is shorter than its header, and joined exports repeat that header.
            texts = {**(header[1] if cells == header[0] else dict.fromkeys(added, "")), **texts}
        if is_feed and any(map(_BREAKS.search, texts.values())):
            notes.add(message("sheets.one_line"), number)
            texts = {index: _BREAKS.sub(" ", text) for index, text in texts.items()}
        new.write((_changed(raw, cells, texts, delimiter, rule) if texts else raw).encode(writing))
    changes.finish()


def _records(lines: Iterator[str], delimiter: str, rule: Rule) -> Iterator[tuple[str, list[str]]]:
    """Yield what stands before the first record, then each record as the file has it, with its cells."""
    taken: list[str] = []

    def remembered(some: Iterable[str]) -> Iterator[str]:
        for line in some:
            taken.append(line)
            yield line

    first = list(islice(lines, 1))
    declares = not list(undeclared(cleaned(first)))
    yield "".join(first) if declares else "", []
    clean = cleaned(remembered(chain(first, lines)))
    if declares:
        next(clean, None)
        taken.clear()
    for record in read_records(clean, delimiter, rule):
        yield "".join(taken), record.cells
        taken.clear()


def _changed(raw: str, cells: list[str], texts: Texts, delimiter: str, rule: Rule) -> str:
    start, end = len(raw) - len(raw.lstrip("\ufeff")), len(raw.rstrip("\x1a").rstrip("\r\n"))
    # Under every rule a cell keeps the delimiters that it holds, so counting them finds where it ends.
    pieces = iter(raw[start:end].split(delimiter))
    written = [delimiter.join(islice(pieces, cell.count(delimiter) + 1)) for cell in cells]
    written += [""] * (max(texts) + 1 - len(written))
    for index, text in texts.items():
        # A file of one column does not show its delimiter, which a shop may take to be the comma.
        is_alone = len(written) == 1 and (not text or "," in text)
        quoted = is_alone or (delimiter != "\t" and written[index].lstrip(" ").startswith('"'))
        written[index] = write_cell(text, delimiter, rule, quoted=quoted)
    return raw[:start] + delimiter.join(written) + raw[end:]
