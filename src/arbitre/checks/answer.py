"""An assistant's answer, held against the question and the tools' results and nothing else."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from arbitre.brief import Brief
from arbitre.checks import check_stated
from arbitre.checks.messages import cite
from arbitre.errors import ArbitreError
from arbitre.languages import DEFAULT, say
from arbitre.languages.messages import read_in
from arbitre.serialize import Json, to_json
from arbitre.text.words import find_phrase
from arbitre.verdict import Finding, Verdict

_OFF = dict.fromkeys(("format", "name", "attribute", "language"), "off")
_THREE_DECIMALS = re.compile(r"-?\d+\.\d{3}")
_SHORTEST_CELL = 4

_Turns = Sequence[Mapping[str, Any]]


def check_answer(
    text: str, *, question: str, language: str, results: Iterable[object], earlier: _Turns = ()
) -> Verdict:
    """Return the verdict on an answer. `results` are those of the calls whose status is `ok`, in order.

    A figure that only follows from them is refused: the model's own arithmetic is not to be trusted.
    The questions and results of `earlier` turns count too, and their answers do not.
    """
    question = "\n".join([*(turn["question"] for turn in earlier), question])
    results = [*_results(earlier), *results]
    facts = {"question": question, "results": [_as_fact(to_json(result), language) for result in results]}
    try:
        with read_in(DEFAULT):  # The model is told of a failure, and the trace records it.
            verdict = check_stated(text, Brief(facts=facts, language=language, severity=_OFF))
    except ArbitreError as error:
        # Too long to be checked. That is no fault of the user's, and no reason to let it pass.
        return Verdict((Finding("length", "error", str(error), code="length.unchecked"),))
    return replace(verdict, findings=tuple(_reworded(finding, language) for finding in verdict.findings))


def recalls(text: str, *, language: str, earlier: _Turns) -> bool:
    """Return whether an answer gives a figure or a cell of an earlier turn's result, and so rests on a tool."""
    results = _results(earlier)
    if any(len(cell) >= _SHORTEST_CELL and find_phrase(text, cell) for cell in _cells(results)):
        return True
    return bool(results and check_answer(text, question="", language=language, results=results).evidence)


def _results(turns: _Turns) -> list[Json]:
    return [call["result"] for turn in turns for call in turn["calls"] if call["status"] == "ok"]


def _cells(value: Json) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _cells(item)


def _reworded(finding: Finding, language: str) -> Finding:
    """Return the finding with a message that speaks of no brief, since an answer has none."""
    if finding.quote is None:
        return finding
    fact = cite(finding.fact.quote, language) if finding.fact else ""
    advice = say(language, f"assistant.findings.{'nearest' if fact else 'unsupported'}", fact=fact)
    message = say(language, "findings.located", quote=cite(finding.quote, language), advice=advice)
    return replace(finding, message=message)


def _as_fact(result: Json, language: str) -> Json:
    if isinstance(result, list):
        # "Two courses" only reports the result. With its noun, the count supports no price or duration.
        return [say(language, "assistant.counted", count=len(result)), *result]
    if isinstance(result, str) and _THREE_DECIMALS.fullmatch(result):
        # In a brief, 1.125 might mean 1125. From the calculator it never does, and 1.1250 cannot.
        return f"{result}0"
    return result
