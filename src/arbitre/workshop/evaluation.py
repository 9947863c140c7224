"""What the critic says of a draft, and the schema under which it says it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from arbitre import languages
from arbitre.brief import Brief
from arbitre.serialize import Json

# What models write for "nothing" when a schema makes them fill every key.
_NOTHING = frozenset({"", "null", "none", "false", "no", "non", "n/a"})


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

    @classmethod
    def of(cls, reply: Mapping[str, Any]) -> "Evaluation":
        """Return the evaluation in an object that fits `schema`."""
        impossible = (reply.get("impossible") or "").strip()
        return cls(
            scores={name: int(score) for name, score in reply["scores"].items()},
            remarks=tuple(remark.strip() for remark in reply.get("remarks", ()) if remark.strip()),
            unsupported=tuple(reply.get("unsupported", ())),
            impossible=None if impossible.lower().rstrip(".") in _NOTHING else impossible,
            rework=tuple(reply.get("rework", ())),
        )


def rubric(brief: Brief) -> Mapping[str, str]:
    default: Mapping[str, str] = languages.load(brief.language, "prompts")["rubric"]
    return brief.rubric or default


def schema(brief: Brief) -> dict[str, Json]:
    """Return the schema of the critic's reply. It names each criterion, since no provider takes an open mapping."""
    scores: dict[str, Json] = {name: {"type": "integer", "minimum": 1, "maximum": 5} for name in rubric(brief)}
    # A model writes the keys in this order, so its remarks come before the scores that they justify.
    properties: dict[str, Json] = {
        "remarks": {"type": "array", "items": {"type": "string"}},
        "unsupported": {"type": "array", "items": {"type": "string"}},
        "scores": {"type": "object", "properties": scores, "required": list(scores)},
        "impossible": {"anyOf": [{"type": "string"}, {"type": "null"}]},
    }
    if brief.fields:
        properties["rework"] = {"type": "array", "items": {"type": "string", "enum": list(brief.fields)}}
    return {"type": "object", "properties": properties, "required": ["scores"]}
