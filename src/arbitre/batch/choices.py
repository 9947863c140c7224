"""The sets of choices that a sheet's columns hold, such as its materials or its towns."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from arbitre.brief.validation import MAX_NAMES
from arbitre.text.headers import header_text
from arbitre.text.lexicon import Lexicon, lexicon
from arbitre.text.numbers import tokenize

_MOST_VALUES = 40
"""Each row's brief carries the sets, so only a column's most frequent values are kept."""
_MOST_DISTINCT = 500
"""A column with more values than this names its rows, and is no set. This also keeps memory flat."""
_VALUE = re.compile(r"(?=.{2,40}\Z)[^\W\d_]+(?:[ '’&.-]{1,3}[^\W\d_]+){0,4}")


def learn_choices(records: Iterable[Mapping[str, object]], names: Iterable[str] = ()) -> dict[str, tuple[str, ...]]:
    """Return the values of each key that holds a few words a row, other than yes and no. `names` gives their order."""
    words = lexicon("en", mixed=True)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter, {name: Counter() for name in names})
    for record in records:
        for name, value in record.items():
            if _VALUE.fullmatch(cell := str(value).strip()) and len(counts[name]) <= _MOST_DISTINCT:
                counts[name][cell] += 1
    sets = {
        name: tuple(sorted(value for value, _ in values.most_common(_MOST_VALUES)))
        for name, values in counts.items()
        if not _is_filing(name, words)
        if 1 < len(values) <= _MOST_DISTINCT and not any(value.lower() in words.answers for value in values)
    }
    return dict(list(sets.items())[:MAX_NAMES])


def _is_filing(name: str, words: Lexicon) -> bool:
    """Return whether a column files the item, as a status or a tag does. Its values are everyday words."""
    tokens = tokenize(header_text(name), words)
    return any(words.words["filing_key"].within(tokens))
