"""Which value of the new facts stands for which of the old, whatever their order."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from arbitre.brief.facts import MASK
from arbitre.upkeep.values import Node, Value, Values

_T = TypeVar("_T")
_Record = dict[str, Node]
_MOST_NAMES = 8
"""Most values that name a record. This and the next bound the cost."""
_MOST_LINES = 50
"""Most changed lines of one value that are searched for the one that was masked."""


class Pairing:
    def __init__(self, before: Values, after: Values) -> None:
        self.next: dict[Value, list[Value]] = defaultdict(list)
        """For an old value, the new ones. There are several if the variants no longer share it."""
        self.masked: set[Value] = set()
        """The values, old or new, that differ only by a mask."""
        self.extended: set[Value] = set()
        """The old sentences of a value that has gained one."""
        self.names: dict[Value, tuple[Value, ...]] = {}
        """For each value of a record, old or new, the values that name the record."""
        self.unpaired: dict[Value, str] = {}
        """For each value of a record that came or went, the key of its list."""
        self._pair(before.tree, after.tree, "")
        self._sentences(before.tasks, after.tasks)
        for old, new in zip(before.mentions, after.mentions, strict=False):
            self.next[old].append(new)

    def _pair(self, old: Node, new: Node, key: str) -> None:
        if isinstance(old, dict) and isinstance(new, dict):
            self._mappings(old, new)
        elif _records(old) and _records(new):
            self._lists(_records(old), _records(new), {}, {}, key)
        elif isinstance(old, tuple) and isinstance(new, tuple):
            self._one_value(old, new)
        elif not isinstance(old, dict) and not isinstance(new, dict):
            self._sentences(list(_values(old)), list(_values(new)))

    def _mappings(self, old: _Record, new: _Record) -> None:
        # A value that only one side has at this level may have moved into the records, or out of them.
        only_old, only_new = (
            {key: node for key, node in one.items() if key not in other and not _records(node)}
            for one, other in ((old, new), (new, old))
        )
        for key in old | new:
            olds, news = _records(old.get(key, ())), _records(new.get(key, ()))
            if olds or news:
                self._lists(olds or [{}], news or [{}], only_old, only_new, key)
            elif key in old and key in new:
                self._pair(old[key], new[key], key)
            elif key in old:
                self._sentences(list(_values(old[key])), ())

    def _lists(self, olds: list[_Record], news: list[_Record], old_top: _Record, new_top: _Record, key: str) -> None:
        own = [*olds, *news]
        columns = dict.fromkeys(name for record in own for name in record)
        olds, news = (
            [{name: top[name] for name in top if name in columns} | record for record in records]
            for records, top in ((olds, old_top), (news, new_top))
        )
        prices = {name for record in own for name, node in record.items() if _is_price(node)}
        run = _naming([name for name in columns if name not in prices], olds, news)
        pairs = _unique(olds, news, lambda record: _said(record, run))
        paired = {id(record) for pair in pairs for record in pair}
        left = ([record for record in side if id(record) not in paired] for side in (olds, news))
        pairs += _equal(next(left), next(left), lambda record: _said(record, list(columns)))
        paired = {id(record) for pair in pairs for record in pair}
        for record, whole in zip(own, (*olds, *news), strict=True):
            names = tuple(value for name in run for value in _values(whole.get(name, ())))
            self.names |= dict.fromkeys(_values(record), names)
            if id(whole) not in paired:
                self.unpaired |= dict.fromkeys(_values(record), key)
        for old, new in pairs:
            self._mappings(old, new)

    def _one_value(self, old: tuple[Value, ...], new: tuple[Value, ...]) -> None:
        if len(old) == len(new) == 1 and MASK not in old[0].text + new[0].text:
            self.next[old[0]].append(new[0])
            return
        gone, come = self._sentences(old, new)
        if old and old[0].keys and len(come) > len(gone):
            self.extended.update(old)

    def _sentences(self, old: Sequence[Value], new: Sequence[Value]) -> tuple[list[Value], list[Value]]:
        """Pair the sentences of a value or the items of a list, and return those of each side that are left."""
        pairs = _equal(old, new, lambda value: value.meaning)
        # "24 cm: £18" is told from "28 cm: £20" by its first figure. Items that nothing tells apart stay unpaired.
        pairs += _unique(old, new, lambda value: value.shape) + _unique(old, new, lambda value: value.meaning[:2])
        taken: set[Value] = set()
        for one, other in pairs:
            if one not in taken and other not in taken:
                taken |= {one, other}
                self.next[one].append(other)
        if any(MASK in _text(line) for side in (old, new) for line in _lines(side)):
            self._masks(*([line for line in _lines(side) if not taken.issuperset(line)] for side in (old, new)))
        gone, come = ([one for one in side if one not in taken and one not in self.masked] for side in (old, new))
        if not come:
            lines = (line for line in _lines(old) if MASK in _text(line))
            self.masked.update(value for line in lines for value in line if value not in taken)
        return gone, come

    def _masks(self, olds: list[list[Value]], news: list[list[Value]]) -> None:
        # A line that is all mask could hide any other, so it comes last.
        for new in sorted(news, key=lambda line: _text(line) == MASK):
            for at, old in enumerate(olds[:_MOST_LINES]):
                if _hides(_text(new), _text(old)) or _hides(_text(old), _text(new)):
                    changed = [value for value in old if not self.next[value]]
                    self.masked.update(changed, new)
                    self.next |= {value: list(new) for value in changed}
                    del olds[at]
                    break


def _records(node: Node) -> list[_Record]:
    records = [item for item in node if isinstance(item, dict)] if isinstance(node, list) else []
    return records if len(records) == len(node) else []


def _values(node: Node) -> Iterator[Value]:
    if isinstance(node, tuple):
        yield from node
    else:
        for item in node.values() if isinstance(node, dict) else node:
            yield from _values(item)


def _is_price(node: Node) -> bool:
    return any(value.is_figure and value.figures[0].measures == "money" for value in _values(node))


def _said(record: _Record, keys: list[str]) -> Hashable:
    return tuple(tuple(value.meaning for value in _values(record.get(key, ()))) for key in keys)


def _naming(keys: list[str], *sides: list[_Record]) -> list[str]:
    """Return the fewest first keys that tell the records apart on each side, or all of them."""
    for length in range(min(len(keys), _MOST_NAMES)):
        if all(len({_said(record, keys[:length]) for record in side}) == len(side) for side in sides):
            return keys[:length]
    return keys[:_MOST_NAMES]


def _equal(olds: Sequence[_T], news: Sequence[_T], name: Callable[[_T], Hashable]) -> list[tuple[_T, _T]]:
    waiting: dict[Hashable, list[_T]] = defaultdict(list)
    for new in reversed(news):
        waiting[name(new)].append(new)
    return [(old, waiting[name(old)].pop()) for old in olds if waiting[name(old)]]


def _unique(olds: Sequence[_T], news: Sequence[_T], name: Callable[[_T], Hashable]) -> list[tuple[_T, _T]]:
    """Return the pairs whose name no other item has, on either side."""
    counts = Counter(map(name, olds)) | Counter(map(name, news))
    return [(old, new) for old, new in _equal(olds, news, name) if counts[name(old)] == 1]


def _lines(values: Sequence[Value]) -> list[list[Value]]:
    """Return the sentences line by line, since the dots of a mask may cut a sentence in two."""
    lines: list[list[Value]] = []
    for value in values:
        if lines and "\n" not in value.index.document.text[lines[-1][-1].span[1] : value.span[0]]:
            lines[-1].append(value)
        else:
            lines.append([value])
    return lines


def _text(line: list[Value]) -> str:
    """Return the whole line, as a mask that opens or ends it belongs to no sentence."""
    text, cell = line[0].index.document.text, line[0].index.cell_at(line[-1].span)
    return text[min(line[0].span[0], cell.span[0]) : max(line[-1].span[1], cell.span[1])]


def _hides(masked: str, whole: str) -> bool:
    """Return whether `masked` is `whole` with masks in place of some words."""
    first, *others = masked.split(MASK)
    at = len(first)
    for piece in others[:-1]:
        if (at := whole.find(piece, at)) < 0:
            return False
        at += len(piece)
    return bool(others) and whole.startswith(first) and whole[at:].endswith(others[-1])
