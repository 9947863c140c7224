"""A `Workflow` with arbitre's arbiter and no critic, for ADK's own interface.

    GEMINI_API_KEY=... .venv/bin/adk web examples/adk

Send any message, such as "Insiste sur les sauvegardes", and watch `draft`, `instructions` and `history` in the state.
"""

from pathlib import Path

from google.adk import Context, Workflow
from google.adk.agents import LlmAgent
from google.adk.workflow import START
from google.genai import types

from arbitre import Brief
from arbitre.adk import Arbiter

MODEL = "gemini-3.5-flash-lite"
BRIEF = Brief.load(Path(__file__).parents[2] / "offer/brief.yaml")
ORDER = (
    f"{BRIEF.task}, en {BRIEF.words[0]} à {BRIEF.words[1]} mots, en citant {' et '.join(BRIEF.must_include)}.\n"
    f"Répondez par le texte seul, tiré de ces faits :\n{BRIEF.facts_text}"
)

# An instruction given as a function is sent as it is, so the brief's own braces are safe.
writer = LlmAgent(name="writer", model=MODEL, instruction=lambda _: ORDER, output_key="draft")
reviser = LlmAgent(
    name="reviser",
    model=MODEL,
    instruction=lambda context: "{}\nCorrigez ce texte :\n{draft}\n{instructions}".format(ORDER, **context.state),
    output_key="draft",
)
arbiter = Arbiter(brief=BRIEF, evaluation_key=None)


def result(ctx: Context) -> types.Content:
    return types.Content(role="model", parts=[types.Part(text=f"[{ctx.state['status']}] {ctx.state['draft']}")])


root_agent = Workflow(
    name="offer_agent",
    edges=[(START, writer, arbiter), (arbiter, {"revise": reviser, "done": result}), (reviser, arbiter)],
)
