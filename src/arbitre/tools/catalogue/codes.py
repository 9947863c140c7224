"""Courses' codes, however they are spaced: "MATH 1554" is "math1554" and "MATH-1554"."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from arbitre.text.normalize import Span, bare

_PIECE = re.compile(r"[^\W_]+")
_LEADING = re.compile(r"[A-Z]{2,6}[ -]?\d{2,5}[A-Z]?(?=\s*[-–:])")
_MOST_PIECES = 4
_SHORTEST_NUMBER = 4


class Codes:
    def __init__(self, entries: Iterable[tuple[str, Iterable[str]]]) -> None:
        """Each entry is a row's title, which may open with its code, and its cells of codes."""
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, (title, cells) in enumerate(entries):
            leading = _LEADING.match(title)
            for key in {"".join(_PIECE.findall(bare(code))) for code in (*cells, leading[0] if leading else "")}:
                # A short number, or a word, is more likely to be meant as itself.
                if not key.isalpha() and len(key) >= (_SHORTEST_NUMBER if key.isdigit() else 2):
                    self._rows[key].append(row)

    def within(self, text: str) -> Iterator[tuple[Span, list[int]]]:
        """Yield each code of the text, with its rows."""
        pieces, at = list(_PIECE.finditer(text)), 0
        while at < len(pieces):
            runs = (pieces[at : at + size] for size in range(_MOST_PIECES, 0, -1))
            keyed = ((run, bare("".join(piece[0] for piece in run))) for run in runs)
            run, key = next(((run, key) for run, key in keyed if key in self._rows), (pieces[at : at + 1], ""))
            if key:
                yield (run[0].start(), run[-1].end()), self._rows[key]
            at += len(run)
