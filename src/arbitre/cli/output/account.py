"""The critic's account in a terminal: each sentence, with the facts that it rests on below it."""

from collections.abc import Iterator, Sequence

from arbitre.languages import say
from arbitre.languages.messages import reader
from arbitre.text.markup import seen
from arbitre.verdict import Sentence

_MARKS = {"supported": "✓", "no_claim": "·", "contradicted": "✗", "unsupported": "✗", "unread": "?"}
_LONGEST = 160


def account(sentences: Sequence[Sentence]) -> Iterator[str]:
    """Yield nothing if no critic has read the text."""
    if all(sentence.status == "unread" for sentence in sentences):
        return
    for sentence in sentences:
        where = f"[{sentence.field}] " if sentence.field else ""
        status = "" if sentence.status == "supported" else f"  ({say(reader(), f'workshop.status.{sentence.status}')})"
        yield f"  {_MARKS[sentence.status]} {where}{_short(sentence.text)}{status}"
        yield from (f"      ← {_short(seen(fact.quote))}" for fact in sentence.facts)


def _short(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= _LONGEST else f"{line[:_LONGEST]}…"
