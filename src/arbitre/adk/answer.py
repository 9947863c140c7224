"""What the arbiter says when it is done."""

from google.genai import types

from arbitre.languages import say
from arbitre.workshop.decision import Ending
from arbitre.workshop.drafts import labelled
from arbitre.workshop.result import Round, draft_of


def answer(ending: Ending, kept: Round | None, language: str) -> types.Content:
    """Return the text and its verdict, as two parts. Apps show the first, so only an accepted text stands there."""
    status = say(language, f"workshop.shown.{ending.status}")
    if kept is None:
        texts = [f"[{status}] {ending.reason}"]
    else:
        label = f"[{status}, {say(language, 'workshop.shown.round', number=kept.number)}]"
        text = labelled(draft_of(kept))
        if ending.status == "accepted":
            warnings = (f"- {finding.message}" for finding in kept.findings)
            texts = [text, "\n".join([f"\n\n{label}", *warnings])]
        else:
            texts = ["\n".join([f"{label} {ending.reason}", *(f"- {line}" for line in kept.instructions), "\n"]), text]
    return types.Content(role="model", parts=[types.Part(text=text) for text in texts])
