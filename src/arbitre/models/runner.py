"""Running an ADK graph to its end, in a session of its own."""

from collections.abc import Mapping
from contextlib import aclosing
from typing import Any

from google.adk.agents.run_config import RunConfig
from google.adk.runners import Runner
from google.adk.sessions import BaseSessionService, Session
from google.adk.sessions.base_session_service import ListSessionsResponse
from google.adk.telemetry.context import ContentCapturingMode, TelemetryConfig

from arbitre.models.requests import user_turn
from arbitre.trace.events import new_id

# Briefs and questions stay out of whatever spans the host application exports.
_CONFIG = RunConfig(telemetry=TelemetryConfig(capture_message_content=ContentCapturingMode.NO_CONTENT))
_USER = "arbitre"


async def run_to_end(runner: Runner, message: str, state: Mapping[str, object] | None = None) -> dict[str, object]:
    """Return the final state. The session is deleted whatever happens, or a long batch would keep them all."""
    sessions, app = runner.session_service, runner.app_name
    final = dict(state or {})
    session = await sessions.create_session(app_name=app, user_id=_USER, state=final)
    try:
        events = runner.run_async(
            user_id=_USER, session_id=session.id, new_message=user_turn(message), run_config=_CONFIG
        )
        async with aclosing(events):
            async for event in events:
                final |= event.actions.state_delta
    finally:
        await sessions.delete_session(app_name=app, user_id=_USER, session_id=session.id)
    return final


class Sessions(BaseSessionService):
    """ADK's in-memory service copies each event and the state in depth, and a run's meter must not be copied."""

    def __init__(self) -> None:
        self._open: dict[str, Session] = {}

    async def create_session(
        self, *, app_name: str, user_id: str, state: dict[str, Any] | None = None, session_id: str | None = None
    ) -> Session:
        session = Session(id=session_id or new_id(), app_name=app_name, user_id=user_id, state=dict(state or {}))
        return self._open.setdefault(session.id, session)

    async def get_session(self, *, session_id: str, **_: object) -> Session | None:
        return self._open.get(session_id)

    async def list_sessions(self, **_: object) -> ListSessionsResponse:
        return ListSessionsResponse(sessions=list(self._open.values()))

    async def delete_session(self, *, session_id: str, **_: object) -> None:
        del self._open[session_id]
