"""Which model plays each role, and why. Importing this does not load ADK."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from arbitre.errors import UsageError, suggest
from arbitre.languages.messages import message

if TYPE_CHECKING:
    from google.adk.models.base_llm import BaseLlm

Role = Literal["writer", "critic", "reviser", "assistant"]
Model: TypeAlias = "str | BaseLlm | Callable[[str], str | BaseLlm] | None"

BUILTIN = "builtin"
MAIN_MODEL = "gemini:gemini-3.8-flash"
LIGHT_MODEL = "gemini:gemini-3.5-flash-lite"
FORMER_MAIN_MODELS = ("gemini:gemini-3.5-flash",)
"""Add to these whenever the default changes, since stored texts are filed under their critic's name."""

# Google's SDK reads them in the other order, but the second is often a key to some other Google service.
_GEMINI_KEYS = ("GEMINI_API_KEY", "GOOGLE_API_KEY")
_LEVELS = {"gemini": ("minimal", "low", "medium", "high"), "anthropic": ("low", "medium", "high")}
_FORMS = {
    "gemini": "gemini:NAME",
    "anthropic": "anthropic:NAME",
    "openai": "openai:NAME",
    "ollama": "ollama:NAME",
    "local": "local:REPO_OR_PATH",
    "script": "script:FILE",
}


@dataclass(frozen=True)
class Choice:
    model: "str | BaseLlm"
    source: str
    """The option or the variable that chose it; empty if none did."""

    @property
    def why(self) -> str:
        if self.source in _GEMINI_KEYS:
            return message("models.has_key", variable=self.source)
        return message("models.set_by", name=self.source) if self.source else message("models.unset")

    @property
    def name(self) -> str:
        return self.model if isinstance(self.model, str) else self.model.model


UNSET = Choice(BUILTIN, "")


def gemini_keys() -> dict[str, str]:
    """Return each Gemini key that is set, under its variable. The first is the one that is used."""
    return {variable: key for variable in _GEMINI_KEYS if (key := os.environ.get(variable, "").strip())}


def choose(role: Role, model: Model = None, writer_model: Model = None) -> Choice:
    writes = role in ("writer", "reviser")
    sources = [(model, "--model"), (os.environ.get("ARBITRE_MODEL"), "ARBITRE_MODEL")]
    if writes:
        sources[:0] = [
            (writer_model, "--writer-model"),
            (os.environ.get("ARBITRE_WRITER_MODEL"), "ARBITRE_WRITER_MODEL"),
        ]
    for source, name in sources:
        if source:
            return Choice(_valid(source(role) if callable(source) else source), name)
    if keys := gemini_keys():
        return Choice(LIGHT_MODEL if writes else MAIN_MODEL, next(iter(keys)))
    return UNSET


def split(spec: str) -> tuple[str, str]:
    """Return the kind and the name of a spec other than `builtin`."""
    kind, _, name = spec.partition(":")
    if kind.lower() in _FORMS and name.strip():
        return kind.lower(), name.strip()
    if spec.startswith(("gemini-", "models/gemini-")):
        fix = message("common.nearest", name=f"gemini:{spec}")
    elif spec.startswith("claude-"):
        fix = message("common.nearest", name=f"anthropic:{spec}")
    else:
        fix = suggest(f"{kind}:NAME" if name else spec, [*_FORMS.values(), BUILTIN])
    raise UsageError(message("models.not_spec", spec=spec, fix=fix))


def split_level(model: str) -> tuple[str, str]:
    """Return a spec without its level of thinking, and that level or "", as in `gemini:NAME@low`."""
    spec, _, level = model.rpartition("@")
    return (spec, level) if level in _LEVELS.get(spec.partition(":")[0], ()) else (model, "")


def _valid_spec(spec: str) -> str:
    kind, name = split(spec)
    _, at, level = name.rpartition("@")
    # Behind a gateway, the name of a Claude model may end in @ and a date.
    if at and kind in _LEVELS and level not in _LEVELS[kind] and not level.isdigit():
        raise UsageError(message("models.not_level", spec=spec, levels=", ".join(_LEVELS[kind])))
    return f"{kind}:{name}"


def _valid(model: object) -> "str | BaseLlm":
    if isinstance(model, str):
        return BUILTIN if model.strip().lower() == BUILTIN else _valid_spec(model.strip())
    from google.adk.models.base_llm import BaseLlm

    if not isinstance(model, BaseLlm):
        raise UsageError(message("models.not_model", kind=type(model).__name__, example=MAIN_MODEL))
    return model
