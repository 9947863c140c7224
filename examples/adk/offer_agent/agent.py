"""A `Workflow` with arbitre's arbiter and no critic, for ADK's own interface. Each message is a brief.

    GEMINI_API_KEY=... .venv/bin/adk web examples/adk
    GEMINI_API_KEY=... .venv/bin/adk run examples/adk/offer_agent

Send the facts, such as "Le contrat Sérénité coûte 89 € HT par mois.", or a brief with its keys:
{facts: "Le contrat Sérénité coûte 89 € HT par mois.", words: [10, 30]}
"""

from google.adk import Context, Workflow
from google.adk.agents import LlmAgent
from google.adk.workflow import START

from arbitre.adk import Arbiter

MODEL = "gemini-3.5-flash-lite"
WRITE = (
    "Write the offer that the user's brief describes, in its language, from its facts alone. Reply with the text only."
)
REVISE = "Revise the draft as instructed. Reply with the text only.\n{brief}\nDraft:\n{draft}\nTo do:\n{instructions}"


def take_brief(ctx: Context, node_input: str) -> str:
    ctx.state["brief"] = node_input
    return node_input


writer = LlmAgent(name="writer", model=MODEL, instruction=WRITE, output_key="draft")
reviser = LlmAgent(name="reviser", model=MODEL, instruction=REVISE, output_key="draft")
arbiter = Arbiter(brief_key="brief", evaluation_key=None)

root_agent = Workflow(
    name="offer_agent",
    edges=[(START, take_brief, writer, arbiter), (arbiter, {"revise": reviser}), (reviser, arbiter)],
)
