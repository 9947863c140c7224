"""The exam of `doctor --exam`: planted faults that the checks cannot see, and faithful texts."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from typing import Literal

from arbitre import languages
from arbitre.brief import Brief
from arbitre.errors import ModelFailedError
from arbitre.models.registry import Models
from arbitre.models.usage import Usage
from arbitre.trace import Run
from arbitre.workshop.api import Workshop
from arbitre.workshop.forecast import Forecast
from arbitre.workshop.result import Result

Outcome = Literal["found", "missed", "accepted", "refused", "unusable"]

_OWN_FAILURES = ("truncated", "looped", "blocked", "empty", "unreadable", "oversized")
"""These say something of the critic. Any other failure is the provider's, and ends the exam."""


@dataclass(frozen=True)
class Case:
    language: str
    facts: str
    text: str
    fault: str = ""
    """The words at fault. A faithful text has none."""
    kind: str = "faithful"

    @property
    def brief(self) -> Brief:
        return Brief(facts=self.facts, language=self.language)


@dataclass(frozen=True)
class Answer:
    case: Case
    outcome: Outcome
    quotes: tuple[str, ...]
    """The words that the critic refused."""
    failure: str | None
    """Why its replies could not be used."""
    usage: Usage


@dataclass(frozen=True)
class Score:
    faults: int
    found: int
    missed: int
    faithful: int
    wrongly_refused: int
    unusable: int
    """Texts for which it gave no account that could be used. They count as missed, or as wrongly refused."""
    passed: bool
    """It found at least half of the faults, and refused at most a third of the faithful texts."""
    usage: Usage


def cases() -> list[Case]:
    return [Case(code, **case) for code in languages.CODES for case in languages.load(code, "exam")["cases"]]


def price(models: Models) -> tuple[Usage, Usage]:
    """Return the least and the most that the exam would use, retries and thinking aside."""
    forecast = Forecast(1, "arbiter")
    for case in cases():
        forecast.add(case.brief, "proofread", case.text)
    return forecast.range({"critic": models.choice("critic").name})


async def sit(workshop: Workshop) -> AsyncIterator[Answer]:
    for case in cases():
        result = await workshop.run(case.brief, Run(), draft=case.text)
        if result.failure and result.failure.kind not in _OWN_FAILURES:
            raise ModelFailedError(result.failure.message)
        quotes = tuple(finding.quote for finding in result.findings if finding.quote)
        yield Answer(
            case, _outcome(case, result), quotes, result.failure.message if result.failure else None, result.usage
        )


def score(answers: Sequence[Answer]) -> Score:
    outcomes = Counter(answer.outcome for answer in answers)
    faults = sum(bool(answer.case.fault) for answer in answers)
    found, faithful = outcomes["found"], len(answers) - faults
    refused = faithful - outcomes["accepted"]
    passed = 2 * found >= faults and 3 * refused <= faithful
    usage = sum((answer.usage for answer in answers), Usage())
    return Score(faults, found, faults - found, faithful, refused, outcomes["unusable"], passed, usage)


def _outcome(case: Case, result: Result) -> Outcome:
    """A fault is found only in its own sentence: to refuse the text for another is luck."""
    if result.failure:
        return "unusable"
    if not case.fault:
        return "accepted" if result.status == "accepted" else "refused"
    at = case.text.index(case.fault)
    faulty = next(sentence for sentence in result.sentences if sentence.start <= at < sentence.end)
    return "found" if any(map(faulty.holds, result.findings)) else "missed"
