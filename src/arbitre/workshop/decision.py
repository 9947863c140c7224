"""The arbiter: pure functions from a draft, its verdict and its evaluation to a decision."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from arbitre.brief import Brief, roomiest
from arbitre.checks import check
from arbitre.languages import say
from arbitre.verdict import Finding, Verdict
from arbitre.workshop import account
from arbitre.workshop.drafts import Draft, fields_of, joined
from arbitre.workshop.evaluation import Evaluation, rubric
from arbitre.workshop.result import Result, Round, Status

MOST_INSTRUCTIONS = 20
REREADING_ROUNDS = 2
"""A text whose facts have changed gets one revision, and so takes three calls at most."""


@dataclass(frozen=True)
class Ending:
    status: Status
    reason: str | None = None


@dataclass(frozen=True)
class Decision:
    round: Round
    ending: Ending | None
    """None when the draft goes to the reviser."""
    rework: tuple[str, ...]
    """The fields to revise; the others are kept as they are."""


def examine(brief: Brief, draft: Draft, history: Sequence[Round]) -> Verdict | Ending:
    """Open a round: return the draft's verdict, or an ending if the revision changed nothing."""
    if history and (joined(draft), fields_of(draft)) == (history[-1].text, history[-1].fields):
        return Ending("rejected", say(brief.language, "workshop.unchanged"))
    return check(draft, brief)


def decide(
    brief: Brief, draft: Draft, history: Sequence[Round], verdict: Verdict, evaluation: Evaluation | None, limit: int
) -> Decision:
    """Close a round: accept when neither checks nor critic find an error, and every score reaches the pass mark."""
    said = evaluation or Evaluation()
    verdict = account.read(brief, draft, verdict, said)
    errors = verdict.errors
    weak = _weaknesses(brief, said.scores)
    satisfied = said.approved if said.approved is not None else bool(said.scores) and not weak
    accepted = satisfied and not errors and not said.impossible

    rework = {finding.field or roomiest(brief) for finding in errors}
    if evaluation and not satisfied:
        rework.update(said.rework or brief.fields)
    instructions = [*map(_instruction, errors), *weak, *said.remarks]
    judged = Round(
        number=len(history) + 1,
        text=joined(draft),
        fields=fields_of(draft),
        findings=verdict.findings,
        evidence=verdict.evidence,
        scores=said.scores,
        remarks=said.remarks,
        instructions=() if accepted else tuple(dict.fromkeys(instructions))[:MOST_INSTRUCTIONS],
        sentences=verdict.sentences,
    )
    ending = Ending("accepted") if accepted else Ending("impossible", said.impossible) if said.impossible else None
    if not ending and judged.number >= limit:
        ending = Ending("rejected", say(brief.language, "workshop.round_limit", count=limit))
    return Decision(judged, ending, tuple(name for name in brief.fields if name in rework))


def on_facts_alone(evaluation: Evaluation | None) -> Evaluation | None:
    """Return an evaluation less its scores, which the text has met before. With no account, they are all it has."""
    return (
        replace(evaluation, scores={}, remarks=(), approved=True) if evaluation and evaluation.account else evaluation
    )


def proofread(judged: Round) -> Ending:
    """Return the ending for a text that exists. It stands or falls by the facts, whatever its scores."""
    return Ending("accepted" if Verdict(judged.findings).passed else "rejected")


def best(history: Sequence[Round]) -> Round | None:
    """Return the round with the fewest errors, then the highest lowest score, then the latest."""
    return max(history, key=lambda one: (*merit(one.findings, one.scores), one.number), default=None)


def merit(findings: Sequence[Finding], scores: Mapping[str, int]) -> tuple[int, int]:
    return -sum(finding.severity == "error" for finding in findings), min(scores.values(), default=0)


def doubts(judged: Round, rework: Sequence[str]) -> tuple[str, ...]:
    """Return the warnings that a reviser may heed: those in its fields, on a sentence that no critic has cleared."""
    cleared = [one for one in judged.sentences if one.status in ("supported", "no_claim")]
    warnings = (one for one in judged.findings if one.severity == "warning" and (not one.field or one.field in rework))
    still_open = (one for one in warnings if not any(sentence.holds(one) for sentence in cleared))
    return tuple(dict.fromkeys(map(_instruction, still_open)))[:MOST_INSTRUCTIONS]


def objections(brief: Brief, result: Result) -> tuple[str, ...]:
    """Return what stands against a rejected text besides its findings: the critic's low scores and remarks."""
    judged = best(result.history) if result.status == "rejected" else None
    return (*_weaknesses(brief, judged.scores), *judged.remarks) if judged and judged.instructions else ()


def _weaknesses(brief: Brief, scores: Mapping[str, int]) -> list[str]:
    wordings, mark = rubric(brief), brief.pass_mark
    return [
        say(brief.language, "workshop.weak", name=name, score=score, mark=mark, wording=wordings.get(name, name))
        for name, score in scores.items()
        if score < mark
    ]


def _instruction(finding: Finding) -> str:
    return f"[{finding.field}] {finding.message}" if finding.field else finding.message
