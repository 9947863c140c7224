"""What `arbitre serve` was started with. No request can change any of it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from arbitre.models.specs import BUILTIN, Role, choose
from arbitre.tools.builtin import CatalogueSource


@dataclass(frozen=True)
class Settings:
    model: str | None = None
    writer_model: str | None = None
    max_rounds: int = 4
    timeout: float | None = None
    catalogue: CatalogueSource = None
    encoding: str | None = None
    """The encoding of the catalogue and of uploads, where they are not UTF-8."""
    tools: tuple[Path, ...] = ()
    faq: Path | None = None
    name: str | None = None
    max_calls: int = 8
    trace: Path | None = None
    store: Path | None = None
    token: str | None = field(default=None, repr=False)
    hosts: tuple[str, ...] = ()
    """Names that the server answers to, beside loopback and the address that a connection came in on."""
    max_jobs: int = 4
    """Writings, questions and batches that may run at once."""

    def model_of(self, role: Role) -> str | None:
        """Return the name of the language model that plays a role, or None if built-in rules do."""
        name = choose(role, self.model, self.writer_model).name
        return None if name == BUILTIN else name


async def _settings(request: Request) -> Settings:
    settings: Settings = request.app.state.settings
    return settings


SettingsDep = Annotated[Settings, Depends(_settings)]
