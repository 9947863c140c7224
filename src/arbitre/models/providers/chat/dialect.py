"""Sending a request until its server takes it. A refusal costs nothing, so the guard sees one attempt."""

from collections.abc import Awaitable, Callable

from arbitre.models.failures import ModelError
from arbitre.models.providers.chat.changes import Body, Change, called_for, changed
from arbitre.models.providers.chat.room import Limit, Room
from arbitre.serialize import dumps

_MOST_REFUSALS = 8


class Dialect:
    """What one model's server has said that it cannot take. Only changes that led to a reply are kept."""

    def __init__(self) -> None:
        self._changes: frozenset[Change] = frozenset()
        self._room = Room()

    async def send(self, request: Body, post: Callable[[Body], Awaitable[Body]]) -> tuple[Body, Limit]:
        """Return the reply, and the output limit under which it was written."""
        key = "max_tokens" if "max_tokens" in request else "max_completion_tokens"
        changes, limit = self._changes, self._room.first(request[key], len(dumps(request)))
        refusals = 0
        while True:
            # ADK sends null for what it does not use, and some servers refuse that.
            request = {name: value for name, value in (request | {key: limit.tokens}).items() if value is not None}
            try:
                reply = await post(changed(request, changes))
            except ModelError as error:
                refusals += 1
                if not error.free or error.kind not in ("bad_request", "too_long", "no_room"):
                    raise
                lower = self._room.lower(limit, error)
                change = None if lower or error.kind != "bad_request" else called_for(str(error.body), request, changes)
                if not (lower or change) or refusals > _MOST_REFUSALS:
                    raise
                limit, changes = lower or limit, changes | {change} if change else changes
            else:
                self._changes |= changes
                return reply, limit
