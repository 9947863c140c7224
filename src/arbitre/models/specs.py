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
MAIN_MODEL = "gemini:gemini-3.5-flash"
LIGHT_MODEL = "gemini:gemini-3.5-flash-lite"

_KEY = "GEMINI_API_KEY"
_FORMS = {
    "gemini": "gemini:NAME",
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
        if self.source == _KEY:
            return message("models.has_key")
        return message("models.set_by", name=self.source) if self.source else message("models.unset")

    @property
    def name(self) -> str:
        return self.model if isinstance(self.model, str) else self.model.model


UNSET = Choice(BUILTIN, "")


def gemini_key() -> str:
    return os.environ.get("GEMINI_API_KEY", "").strip() or os.environ.get("GOOGLE_API_KEY", "").strip()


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
    if gemini_key():
        return Choice(LIGHT_MODEL if writes else MAIN_MODEL, _KEY)
    return UNSET


def split(spec: str) -> tuple[str, str]:
    """Return the kind and the name of a spec other than `builtin`."""
    kind, _, name = spec.partition(":")
    if kind.lower() in _FORMS and name.strip():
        return kind.lower(), name.strip()
    if spec.startswith("gemini-"):
        fix = message("common.nearest", name=f"gemini:{spec}")
    else:
        fix = suggest(f"{kind}:NAME" if name else spec, [*_FORMS.values(), BUILTIN])
    raise UsageError(message("models.not_spec", spec=spec, fix=fix))


def _valid(model: object) -> "str | BaseLlm":
    if isinstance(model, str):
        return BUILTIN if model.strip().lower() == BUILTIN else ":".join(split(model.strip()))
    from google.adk.models.base_llm import BaseLlm

    if not isinstance(model, BaseLlm):
        raise UsageError(message("models.not_model", kind=type(model).__name__, example=MAIN_MODEL))
    return model
