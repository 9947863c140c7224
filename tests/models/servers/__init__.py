"""What real servers are reported to do. Each module here lists rows in `SERVERS`, for `test_servers.py`."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules

from tests.offer import GOOD, PASS
from tests.provider import Say, Seen


@dataclass
class Server:
    name: str
    source: str
    """A page, or a report on GitHub as `owner/repo#number`."""
    does: Callable[[Seen, Say], Say]
    """Given a request and a sound model's reply to it, returns what this server sends."""
    spec: str = "openai:my-model"
    refusals: int = 0
    """The requests that it turns down, for free, before a run of writer and critic has adapted."""
    fails: str = ""
    """The kind of failure, if no run can succeed."""
    shows: str = ""
    """Words of that failure's message."""
    attempts: int = 1


def every_server():
    return [row for module in iter_modules(__path__) for row in import_module(f"{__name__}.{module.name}").SERVERS]


def sound(seen):
    """The reply of a good model, in whichever role it is asked."""
    if "exit_loop" in seen.tools:
        return Say(calls=[("exit_loop", {})])
    if seen.tools:
        question = [text for role, text in seen.turns if role == "user"][-1]
        expression = question.removeprefix("What is ").removesuffix("?")
        call = ("book", {}) if question == "Book it." else ("calculate", {"expression": expression})
        last = json.dumps((seen.body.get("messages") or seen.body["contents"])[-1])
        return Say(calls=[call]) if question in last and "result" not in last else Say("It is done.")
    if seen.numbered("S"):
        return Say(json.dumps(seen.accounted(PASS)))
    return Say('{"score": 4}' if '{"score": 4}' in seen.user else GOOD)
