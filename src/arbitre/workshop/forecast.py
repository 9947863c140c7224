"""What runs would cost, from the prompts that they would send. Importing this does not load ADK."""

from collections import Counter
from collections.abc import Callable, Mapping

from arbitre import checks
from arbitre.brief import Brief, Field, parts
from arbitre.models.sizes import thinking
from arbitre.models.specs import BUILTIN
from arbitre.models.usage import Usage, price
from arbitre.serialize import dumps
from arbitre.workshop import prompts
from arbitre.workshop.drafts import Draft, joined
from arbitre.workshop.result import Judge, Purpose

# Characters in a token: plain English at one end, French with figures at the other.
_MOST_CHARACTERS, _FEWEST_CHARACTERS = 5, 3
_SHORTEST_REPLY = 30
_INSTRUCTIONS = 300
"""Tokens of what the arbiter tells the reviser."""


class Forecast:
    def __init__(self, max_rounds: int, judge: Judge) -> None:
        self._max_rounds = max_rounds
        self._judge = judge
        self._least = _Bill(_MOST_CHARACTERS)
        self._most = _Bill(_FEWEST_CHARACTERS)

    def add(self, brief: Brief, purpose: Purpose, draft: Draft, most_rounds: int | None = None) -> None:
        if purpose == "proofread" or joined(draft).strip():
            self._add_reading(brief, draft)
        else:
            self._add_first_draft(brief)
        if purpose != "proofread":
            self._add_revisions(brief, draft, min(most_rounds or self._max_rounds, self._max_rounds) - 1)

    def range(self, models: Mapping[str, str]) -> tuple[Usage, Usage]:
        """Return the usage if each text is short and accepted at once, and if each is long and takes every round.

        In the first a model thinks little, and in the second for as long as it may.
        """
        return self._least.usage(models, min), self._most.usage(models, max)

    def _add_reading(self, brief: Brief, draft: Draft) -> None:
        if not checks.excess(joined(draft), brief) and (verdict := checks.check(draft, brief)).passed:
            critic = prompts.for_critic(brief, draft, verdict, self._judge)
            self._least.add("critic", critic, _SHORTEST_REPLY)
            self._most.add("critic", critic, critic.tokens)

    def _add_first_draft(self, brief: Brief) -> None:
        shortest = sum(map(_fewest_tokens, parts(brief).values()))
        writer = prompts.for_writer(brief)
        self._least.add("writer", writer, shortest)
        self._least.add(
            "critic", prompts.for_any_draft(brief, shortest * _MOST_CHARACTERS, self._judge), _SHORTEST_REPLY
        )
        critic = prompts.for_any_draft(brief, writer.tokens * _FEWEST_CHARACTERS, self._judge)
        self._most.add("writer", writer, writer.tokens)
        self._most.add("critic", critic, critic.tokens)

    def _add_revisions(self, brief: Brief, draft: Draft, times: int) -> None:
        reviser = prompts.for_reviser(brief, draft, (), tuple(brief.fields))
        critic = prompts.for_any_draft(brief, reviser.tokens * _FEWEST_CHARACTERS, self._judge)
        more = _INSTRUCTIONS + (0 if draft else reviser.tokens)
        self._most.add("reviser", reviser, reviser.tokens, times=times, more=more)
        self._most.add("critic", critic, critic.tokens, times=times)


def _fewest_tokens(part: Field) -> int:
    sizes = (part.words, 1), (part.items, 1), (part.characters, _MOST_CHARACTERS)
    return max([1, *(limits[0] // each for limits, each in sizes if limits)])


class _Bill:
    def __init__(self, characters_a_token: int) -> None:
        self._characters_a_token = characters_a_token
        self._calls: Counter[str] = Counter()
        self._read: Counter[str] = Counter()
        self._written: Counter[str] = Counter()

    def add(self, role: str, request: prompts.Request, written: int, *, times: int = 1, more: int = 0) -> None:
        size = len(request.system) + len(request.user) + (len(dumps(request.schema)) if request.schema else 0)
        self._calls[role] += times
        self._read[role] += times * (size // self._characters_a_token + more)
        self._written[role] += times * written

    def usage(self, models: Mapping[str, str], pick: Callable[[tuple[int, int]], int]) -> Usage:
        total = Usage()
        for role, calls in self._calls.items():
            if calls and (model := models[role]) != BUILTIN:
                read, written = self._read[role], self._written[role] + calls * pick(thinking(model))
                # By the mean call: some prices rise with the size of one prompt.
                each = price(model, read // calls, written // calls)
                total += Usage(calls, read, written, None if each is None else each * calls)
        return total
