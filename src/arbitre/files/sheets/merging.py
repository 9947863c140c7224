"""Cells merged down a column, such as a brand beside its five products: the value belongs to each row."""

from arbitre.files.sheets.model import Row, Value

Cell = tuple[str, Value | None]


class Merges:
    def __init__(self) -> None:
        self._bottoms: dict[tuple[int, int], int] = {}
        self._open: dict[int, tuple[int, Cell]] = {}

    def add(self, top: int, column: int, bottom: int) -> None:
        if bottom > top:
            self._bottoms[top, column] = bottom

    def row(self, number: int, filled: dict[int, Cell]) -> Row:
        """The row made of the `filled` cells and of those merged into it from above."""
        self._open = {column: merge for column, merge in self._open.items() if merge[0] >= number}
        for column, cell in filled.items():
            if bottom := self._bottoms.pop((number, column), None):
                self._open[column] = bottom, cell
        cells = {column: cell for column, (_, cell) in self._open.items()} | filled
        texts = tuple(cells[index][0] if index in cells else "" for index in range(max(cells) + 1))
        return Row(number, texts, {index: value for index, (_, value) in cells.items() if value})
