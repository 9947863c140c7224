"""The evaluation of a user's own critic, which has its own schema."""

import math
import re
from collections.abc import Iterator

from arbitre.brief import Brief
from arbitre.models.reply_text import fault, find_object
from arbitre.serialize import Json, dumps
from arbitre.workshop.evaluation import Evaluation, rubric, schema

_Path = tuple[str, ...]

_SCORE = re.compile(r"\s*(-?\d{1,9}(?:[.,]\d+)?)\s*(?:/\s*(\d+)\s*)?")
_OURS = ("sentences", "unsupported", "impossible", "rework")
"""These keys keep their meaning in any schema."""


def evaluation_of(given: object, brief: Brief) -> Evaluation | None:
    """Return the evaluation, with each number as a score and each text as a remark; None if a score is amiss."""
    reply = find_object(given if isinstance(given, str) else dumps(given)) or {}
    leaves = dict(_leaves({key: value for key, value in reply.items() if key not in _OURS}, ()))
    scores = _scores(leaves, brief)
    remarks = [value for value in leaves.values() if isinstance(value, str) and _score(value) is None]
    ours = {key: reply[key] for key in _OURS if key in reply} | {"scores": scores, "remarks": remarks}
    # A critic that uses the default rubric under our key must not skip part of it.
    has_own_criteria = not brief.rubric and not ("scores" in reply and scores.keys() <= rubric(brief).keys())
    expected = schema(brief, criteria=list(scores) if has_own_criteria else ())
    return None if fault(dumps(ours), expected) else Evaluation.of(ours)


def _scores(leaves: dict[_Path, Json], brief: Brief) -> dict[str, int]:
    numbers = {path: score for path, value in leaves.items() if (score := _score(value)) is not None}
    if brief.rubric:
        lowest_last = sorted(numbers.items(), key=lambda pair: -pair[1])
        return {name: score for path, score in lowest_last for name in path if name in brief.rubric}
    are_distinct = len({path[-1] for path in numbers}) == len(numbers)
    return {path[-1] if are_distinct else ".".join(path): score for path, score in numbers.items()}


def _score(value: Json) -> int | None:
    """Return a number such as 4, 3.5 or "4/5", rounded down. One on another scale is 0, which no schema takes."""
    if not (match := _SCORE.fullmatch(str(value))):
        return None
    return math.floor(float(match[1].replace(",", "."))) if match[2] in (None, "5") else 0


def _leaves(value: Json, path: _Path) -> Iterator[tuple[_Path, Json]]:
    if isinstance(value, dict | list):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _leaves(child, (*path, str(key)))
    else:
        yield path, value
