"""How a JSON body is read and a JSON reply is written."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict

from arbitre.errors import FileError
from arbitre.files.structured import parse_json
from arbitre.files.text import decode
from arbitre.languages.messages import message
from arbitre.serialize import dumps


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class JsonRoute(APIRoute):
    """Reads a body as a brief's file is read: a key given twice is an error, where `json` would drop a fact."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handler(request: Request) -> Response:
            if request.headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
                raise HTTPException(415, "The body must be JSON. Send it with 'Content-Type: application/json'.")
            return await handle(_JsonRequest(request.scope, request.receive))

        return handler


class _JsonRequest(Request):
    async def json(self) -> object:
        try:
            return parse_json(decode(await self.body(), name="body"), name="body")
        except FileError as error:
            raise HTTPException(400, str(error)) from None


def reply(value: object, status: int = 200) -> Response:
    return Response(dumps(value), status, media_type="application/json")


def explain(errors: Sequence[Any]) -> str:
    """Return pydantic's complaints as sentences. They never quote a value, which may be large or private."""
    return " ".join(dict.fromkeys(map(_sentence, errors[:5])))


def _sentence(error: Any) -> str:
    key = str(error["loc"][1])[:60] if len(error["loc"]) > 1 else None
    if key is None:
        return message("server.not_object")
    if error["type"] == "extra_forbidden":
        return message("server.unknown_key", key=key)
    if error["type"] == "missing":
        return message("server.missing_key", key=key)
    if key == "brief":
        return message("server.not_brief")
    if key == "text":
        return message("server.not_text")
    return message("server.wrong_value", key=key, problem=error["msg"])
