"""The rule-based critic."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from arbitre.brief import Brief
from arbitre.languages import say
from arbitre.reading.words import count_words

LONG_SENTENCE = 45


@dataclass(frozen=True)
class Appraisal:
    """What the rules make of a text."""

    scores: Mapping[str, int]
    """From 1 to 5, for each criterion."""
    remarks: tuple[str, ...] = ()


def appraise(text: str, brief: Brief, criteria: Sequence[str]) -> Appraisal:
    """Score a text on what rules can measure."""
    sizes = [size for sentence in re.split(r"[.!?]\s", text) if (size := count_words(sentence)) > LONG_SENTENCE]
    remarks = tuple(say(brief.language, "composer.long", count=size) for size in sizes)
    return Appraisal(dict.fromkeys(criteria, max(1, 5 - 2 * len(remarks))), remarks)
