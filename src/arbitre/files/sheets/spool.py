"""A list that waits in a temporary file, so that memory does not grow with a workbook's texts."""

import pickle
from array import array
from collections.abc import Iterable
from functools import lru_cache
from typing import IO, Generic, TypeVar

_Item = TypeVar("_Item")
_RECENT = 4096
"""Many cells repeat a text, and they then share one copy of it."""


class SpooledList(Generic[_Item]):
    def __init__(self, items: Iterable[_Item], file: IO[bytes]) -> None:
        starts = array("Q")
        for item in items:
            starts.append(file.tell())
            pickle.dump(item, file)

        def read(index: int) -> _Item:
            file.seek(starts[index])
            item: _Item = pickle.load(file)
            return item

        self._read = lru_cache(_RECENT)(read)

    def __getitem__(self, index: int) -> _Item:
        return self._read(index)
