"""What the critic says of a draft, and the schema under which it says it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arbitre import languages
from arbitre.brief import Brief
from arbitre.serialize import Json
from arbitre.verdict import SentenceStatus

# What models write for "nothing" when a schema makes them fill every key.
_NOTHING = frozenset({"", "null", "none", "false", "no", "non", "n/a", "aucun", "aucune"})
_STATUSES: list[Json] = ["supported", "no_claim", "contradicted", "unsupported"]


class Entry(NamedTuple):
    """What the critic says of one sentence."""

    status: SentenceStatus
    facts: tuple[int, ...]


@dataclass(frozen=True)
class Evaluation:
    scores: Mapping[str, int] = field(default_factory=dict)
    remarks: tuple[str, ...] = ()
    unsupported: tuple[str, ...] = ()
    """Quotes of claims that the brief does not make."""
    impossible: str | None = None
    rework: tuple[str, ...] = ()
    """The fields that the remarks are about."""
    approved: bool | None = None
    """Set only where there are no scores: by a critic that decides for itself, or when there is no critic."""
    account: tuple[Entry, ...] = ()
    """One entry for each sentence, in order, or none at all."""

    @classmethod
    def of(cls, reply: Mapping[str, Any]) -> "Evaluation":
        """Return the evaluation in an object that fits `schema`."""
        impossible = (reply.get("impossible") or "").strip()
        account = reply.get("sentences", {})
        entries = (account[f"S{number}"] for number in range(1, len(account) + 1))
        return cls(
            scores={name: int(score) for name, score in reply["scores"].items()},
            remarks=tuple(remark.strip() for remark in reply.get("remarks", ()) if remark.strip()),
            unsupported=tuple(quote for quote in reply.get("unsupported", ()) if not _is_nothing(quote)),
            impossible=None if _is_nothing(impossible) else impossible,
            rework=tuple(reply.get("rework", ())),
            account=tuple(Entry(one["status"], tuple(map(int, one["facts"]))) for one in entries),
        )


def _is_nothing(words: str) -> bool:
    return words.strip().lower().rstrip(".") in _NOTHING


def rubric(brief: Brief) -> Mapping[str, str]:
    default: Mapping[str, str] = languages.load(brief.language, "prompts")["rubric"]
    return brief.rubric or default


def schema(brief: Brief, *, sentences: int = 0, criteria: Sequence[str] = ()) -> dict[str, Json]:
    """Return the schema of the critic's reply. It names each sentence and criterion, so that a server skips none."""
    # Gemini refuses a schema with many bounded numbers, so whether a fact exists is seen afterwards.
    numbers: Json = {"type": "array", "items": {"type": "integer"}}
    entry = _object({"facts": numbers, "status": {"type": "string", "enum": _STATUSES}})
    # A model writes the keys in this order, so its reading comes before the scores that it justifies.
    properties: dict[str, Json] = {
        "sentences": _object({f"S{number}": entry for number in range(1, sentences + 1)}),
        "unsupported": {"type": "array", "items": {"type": "string"}},
        "remarks": {"type": "array", "items": {"type": "string"}},
        "scores": _object(
            {name: {"type": "integer", "minimum": 1, "maximum": 5} for name in criteria or rubric(brief)}
        ),
        "impossible": {"anyOf": [{"type": "string"}, {"type": "null"}]},
    }
    if not sentences:
        del properties["sentences"]
    if brief.fields:
        properties["rework"] = {"type": "array", "items": {"type": "string", "enum": list(brief.fields)}}
    return _object(properties) | {"required": [key for key in ("sentences", "scores") if key in properties]}


def _object(properties: dict[str, Json]) -> dict[str, Json]:
    return {"type": "object", "properties": properties, "required": list(properties)}
