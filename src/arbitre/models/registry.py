"""`Models`: gives each role its guarded model, and owns the clients behind them."""

import math
from collections import deque
from pathlib import Path
from typing import Self

from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.models import specs
from arbitre.models.guard import GivesUp, Guard, Pacer, out_of_attempts
from arbitre.models.providers import Backend
from arbitre.models.providers.scripted import Scripted
from arbitre.models.specs import Choice, Model, Role


class Models:
    """Use it with `async with`, in one event loop: a client does not outlive the loop that opened it."""

    def __init__(
        self,
        model: Model = None,
        writer_model: Model = None,
        *,
        timeout: float | None = None,
        pace: Pacer | None = None,
        gives_up: GivesUp = out_of_attempts,
    ) -> None:
        if timeout is not None and not 0 < timeout < math.inf:
            raise UsageError(message("models.timeout", timeout=timeout))
        self._given = model, writer_model
        self._timeout = timeout
        self._pace = pace
        self._gives_up = gives_up
        self._choices: dict[Role, Choice] = {}
        self._clients: dict[str, Backend] = {}
        self._scripts: dict[Role, Scripted] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        for backend in self._clients.values():
            if backend.close:
                await backend.close()

    def choice(self, role: Role) -> Choice:
        if role not in self._choices:
            self._choices[role] = specs.choose(role, *self._given)
        return self._choices[role]

    def guard(self, role: Role) -> Guard | None:
        """Return the role's model behind its guard, or None when built-in rules play the role."""
        choice = self.choice(role)
        if choice.model == specs.BUILTIN:
            return None
        backend = self._backend(choice.model, role) if isinstance(choice.model, str) else Backend(choice.model)
        return Guard(role, choice.name, backend, self._timeout or backend.timeout, self._pace, self._gives_up)

    def skip_scripted(self, role: Role, replies: int) -> None:
        """A run that resumes another takes up the role's script, if it has one, where that run left it."""
        if script := self._scripts.get(role):
            script.replies = deque(list(script.replies)[replies:])

    def require_scripts_used(self) -> None:
        """Call this after a run that succeeded: a scripted reply left over means that it took another path."""
        for role, script in self._scripts.items():
            if script.replies:
                raise UsageError(
                    message("models.unused_replies", model=script.model, count=len(script.replies), role=role)
                )

    def _backend(self, spec: str, role: Role) -> Backend:
        kind, name = specs.split(spec)
        if kind == "script":
            if role not in self._scripts:
                self._scripts[role] = Scripted.load(Path(name), role)
            return Backend(self._scripts[role])
        if spec not in self._clients:
            self._clients[spec] = _connect(spec)
        return self._clients[spec]


def _connect(spec: str) -> Backend:
    """Each SDK is imported only when it is asked for."""
    model, level = specs.split_level(spec)
    kind, name = specs.split(model)
    if kind == "gemini":
        from arbitre.models.providers import gemini

        return gemini.backend(name, level)
    if kind == "anthropic":
        from arbitre.models.providers import anthropic

        return anthropic.backend(name, level)
    if kind == "local":
        from arbitre.models.providers import local

        return local.backend(name)
    if kind == "ollama":
        from arbitre.models.providers import ollama

        return ollama.backend(name)
    from arbitre.models.providers import openai

    return openai.backend(name)
