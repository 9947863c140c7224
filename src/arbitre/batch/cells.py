"""Numbers and dates typed as text. One cell may be ambiguous, as 1,234 and 1/2/2027 are, where its column is not."""

import datetime
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal

from arbitre import languages
from arbitre.errors import BriefError
from arbitre.files.sheets import Row
from arbitre.languages.messages import message
from arbitre.text.numbers import parse_number

# A cell's fact is hashed into its row's identity, so what these patterns match must never change: a row whose fact
# changed would be written and paid for again. That is why they are looser than the reader, and take "45/3-2027".
_DATE = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4}|\d\d)")
_NUMBER = re.compile(r"-?\d[\d \u00a0\u202f.,]{0,30}?([.,])(\d{1,20})")
_EXPONENT = re.compile(r"-?\d(?:[.,]\d{1,20})?[eE]([+-]\d\d)")
_SHORTENED = 11
"""From this exponent on, Excel saves only the first digits of a number in a CSV."""
_FULL_WIDTH = re.compile("[\uff05-\uff1a]+")
_SERIAL = re.compile(r"[345]\d{4}")


class Notation:
    """How one column writes its numbers and dates, as far as its cells tell."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._decimal_marks: set[str] = set()
        self._orders: set[str] = set()
        self._doubtful_date: tuple[int, str] | None = None
        self._serial: tuple[int, str] | None = None

    def learn(self, number: int, cell: str) -> None:
        if (date := _DATE.fullmatch(cell)) and (len(date[3]) == 4 or "/" in cell):
            first, second = int(date[1]), int(date[2])
            if (first > 12) != (second > 12):
                self._orders.add("day" if first > 12 else "month")
            elif first != second and first <= 12:
                self._doubtful_date = self._doubtful_date or (number, cell)
        elif (found := _NUMBER.fullmatch(cell)) and not _is_ambiguous(cell):
            grouping = cell.count(found[1]) > 1
            self._decimal_marks.add({".": ",", ",": "."}[found[1]] if grouping else found[1])
        elif _SERIAL.fullmatch(cell) and re.search(r"\bdate\b", self._name.replace("_", " "), re.IGNORECASE):
            self._serial = self._serial or (number, cell)

    def fact(self, cell: str) -> str | Decimal:
        """Return the cell as typed or, if it would be misread without its column, in a form that is not ambiguous."""
        if _FULL_WIDTH.fullmatch(cell):
            cell = unicodedata.normalize("NFKC", cell)
        if self._orders == {"month"} and (date := _DATE.fullmatch(cell)):
            with suppress(ValueError):
                layout = "%m %d %Y" if len(date[3]) == 4 else "%m %d %y"
                return datetime.datetime.strptime(" ".join(date.groups()), layout).date().isoformat()
        if len(self._decimal_marks) == 1 and _is_ambiguous(cell):
            mark = cell[-4]
            return Decimal(cell.replace(",", ".")) if mark in self._decimal_marks else cell.replace(mark, "")
        if found := _EXPONENT.fullmatch(cell):
            if int(found[1]) >= _SHORTENED:
                raise BriefError(message("batch.shortened", name=self._name))
            return Decimal(cell.replace(",", "."))
        return cell

    def doubts(self) -> list[str]:
        doubts = []
        if self._doubtful_date and len(self._orders) != 1:
            number, cell = self._doubtful_date
            doubts.append(message("batch.day_first", number=number, name=self._name, cell=cell))
        if self._serial:
            number, cell = self._serial
            doubts.append(message("batch.maybe_date", number=number, name=self._name, cell=cell))
        return doubts


def _is_ambiguous(cell: str) -> bool:
    """Return whether the cell is a number whose one mark may be decimal or may group thousands, as in 1,234."""
    return len(set(parse_number(cell.removeprefix("-")).values())) > 1


def localised(shown: str, language: str) -> str:
    """Return a workbook's formatted number with the language's decimal mark, as its spreadsheet would show it."""
    changed, points = re.subn(r"(?<=\d)\.(?=\d)", languages.load(language, "numbers")["decimal_mark"], shown)
    return changed if points == 1 else shown


def learn(rows: Iterable[Row], names: Sequence[str], indexes: Iterable[int]) -> dict[int, Notation]:
    notations = {index: Notation(names[index]) for index in indexes}
    for row in rows:
        for index, notation in notations.items():
            if row.cells[index].lstrip("-")[:1].isdigit():
                notation.learn(row.number, row.cells[index])
    return notations
