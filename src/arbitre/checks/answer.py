"""An assistant's answer, held against the question and the tools' results and nothing else."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

from arbitre.brief import Brief
from arbitre.checks import check
from arbitre.checks.facts import index_of
from arbitre.checks.messages import cite
from arbitre.errors import ArbitreError
from arbitre.languages import DEFAULT, load, say
from arbitre.languages.messages import read_in
from arbitre.serialize import Json, to_json
from arbitre.text.lexicon import lexicon
from arbitre.text.normalize import bare
from arbitre.text.parser import parse
from arbitre.text.sentences import sentences
from arbitre.text.words import find_phrase
from arbitre.verdict import Finding, Verdict

_OFF = dict.fromkeys(("format", "language"), "off")
_FOR_A_CRITIC = ("name.unknown", "figure.unsure")
"""A text's critic is asked about these. An answer has none, so they refuse it."""
_THREE_DECIMALS = re.compile(r"-?\d+\.\d{3}")
_SHORTEST_CELL = 4

_Record = Mapping[str, Any]


@dataclass(frozen=True)
class Grounds:
    """What an answer may rest on. The questions and results of earlier turns count, and their answers do not."""

    language: str
    questions: Sequence[str]
    earlier: Sequence[_Record]
    calls: Sequence[_Record]
    """Like `earlier`, the fields of each `Call`."""
    name: str = ""

    @classmethod
    def of(cls, start: _Record, calls: Sequence[_Record]) -> Self:
        """`start` is what a run's first event records."""
        turns = start.get("earlier", ())
        questions = [*(turn["question"] for turn in turns), start["question"]]
        earlier = [call for turn in turns for call in turn["calls"]]
        return cls(start["language"], questions, earlier, calls, start.get("name", ""))

    def status_of(self, text: str) -> Literal["answered", "asked"] | None:
        """Return None for words that rest on no tool. One question needs none, and earlier results cover no failure."""
        is_question = text.rstrip().endswith("?")
        if _results(self.calls, self.language) or (not self.calls and self._recalls(text)):
            return "asked" if is_question else "answered"
        return "asked" if is_question and len(sentences(text, lexicon(self.language))) == 1 else None

    def check(self, text: str) -> Verdict:
        """Return the verdict of a text's own checks, formulas and names included."""
        try:
            with read_in(DEFAULT):  # The model is told of a failure, and the trace records it.
                usual = load(self.language, "planner").get("usual_vat") if self.assumes_vat(text) else None
                verdict = check(text, self._brief({say(self.language, "assistant.vat"): f"{usual} %"} if usual else {}))
        except ArbitreError as error:
            # Too long to be checked. That is no fault of the user's, and no reason to let it pass.
            return Verdict((Finding("length", "error", str(error), code="length.unchecked"),))
        return replace(verdict, findings=tuple(_reworded(finding, self.language) for finding in verdict.findings))

    def assumes_vat(self, text: str) -> bool:
        """Return whether the answer has an amount on a side of the tax that nothing gives, nor a rate to reach it."""
        stated = {one.basis.get("tax") for one in parse(text, lexicon(self.language)).figures} - {None}
        facts = index_of(self._brief({})).document if stated else None
        if not facts or any(one.measures == "share" and "@tax" in one.near | one.wide for one in facts.figures):
            return False
        given = {one.basis.get("tax") for one in facts.figures} - {None}
        return bool(given and stated - given) and not re.search(r"\b(exempt|exoner)", bare(facts.text))

    def _recalls(self, text: str) -> bool:
        """Return whether the answer gives a figure or a cell of an earlier turn's result."""
        results = _results(self.earlier, self.language)
        if any(len(cell) >= _SHORTEST_CELL and find_phrase(text, cell) for cell in _cells(results)):
            return True
        return bool(results and replace(self, questions=()).check(text).evidence)

    def _brief(self, more: Mapping[str, str]) -> Brief:
        results = _results([*self.earlier, *self.calls], self.language)
        facts = {"question": "\n".join(self.questions), "results": results, **more}
        return Brief(facts=facts, language=self.language, severity=_OFF, allow=[self.name] * bool(self.name))


def _results(calls: Sequence[_Record], language: str) -> list[Json]:
    done = (call for call in calls if call["status"] == "ok" and not call.get("repeats"))
    return [_as_fact(to_json(call["result"]), call.get("notes", {}), language) for call in done]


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
    return replace(finding, message=message, severity="error" if finding.code in _FOR_A_CRITIC else finding.severity)


def _as_fact(result: Json, notes: _Record, language: str) -> Json:
    if isinstance(result, list):
        # "Two courses" only reports the result. With its noun, the count supports no price or duration.
        counts = {notes[key] for key in ("matched", "titles") if key in notes} | {len(result)}
        return [*(say(language, "assistant.counted", count=count) for count in sorted(counts)), *result]
    if isinstance(result, str) and _THREE_DECIMALS.fullmatch(result):
        # In a brief, 1.125 might mean 1125. From the calculator it never does, and 1.1250 cannot.
        return f"{result}0"
    return result
