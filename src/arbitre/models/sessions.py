"""Sessions that last one run."""

from typing import Any

from google.adk.sessions import BaseSessionService, Session
from google.adk.sessions.base_session_service import ListSessionsResponse

from arbitre.trace.events import new_id


class Sessions(BaseSessionService):
    """ADK's in-memory service copies each event and the state in depth, which frozen values have no need of."""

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
