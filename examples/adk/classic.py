"""The classic form on plain ADK, with arbitre's arbiter in the loop, and its `exit_loop` variant.

    GEMINI_API_KEY=... .venv/bin/python examples/adk/classic.py

ADK has deprecated `SequentialAgent` and `LoopAgent` in favour of `Workflow`; see offer_agent/ for that form.
"""

import asyncio
from pathlib import Path

from google.adk.agents import BaseAgent, LlmAgent, LoopAgent, SequentialAgent
from google.adk.models.base_llm import BaseLlm
from google.adk.runners import InMemoryRunner
from google.adk.tools.exit_loop_tool import exit_loop
from google.genai import types
from pydantic import BaseModel, Field

from arbitre import Brief
from arbitre.adk import Arbiter

Models = dict[str, str | BaseLlm]
MODELS: Models = {"writer": "gemini-3.5-flash-lite", "critic": "gemini-3.5-flash", "reviser": "gemini-3.5-flash-lite"}

# ADK fills each {name} from the session's state. Braces inside those values are safe; a brief pasted here is not.
WRITE = "Write the text that this brief asks for, from its facts alone. Reply with the text only.\n{brief}"
JUDGE = "Judge this draft's clarity, relevance and style against its brief.\n{brief}\nDraft:\n{draft}\n"
REVISE = "Revise the draft as instructed. Reply with the text only.\n{brief}\nDraft:\n{draft}\nTo do:\n{instructions}"


class Scores(BaseModel):
    clarity: int = Field(ge=1, le=5)
    relevance: int = Field(ge=1, le=5)
    style: int = Field(ge=1, le=5)


class Evaluation(BaseModel):
    remarks: list[str] = []
    scores: Scores


def with_arbiter(brief: Brief, models: Models = MODELS) -> BaseAgent:
    """Python decides. The arbiter must be a direct child of the loop, or the reviser would run after its exit."""
    critic = _role("critic", models, JUDGE + "Score each from 1 to 5.", "evaluation", output_schema=Evaluation)
    steps = [critic, Arbiter(brief=brief), _role("reviser", models, REVISE, "draft")]
    loop = LoopAgent(name="rounds", sub_agents=steps, max_iterations=4)
    return SequentialAgent(name="workshop", sub_agents=[_role("writer", models, WRITE, "draft"), loop])


def with_exit_loop(models: Models = MODELS) -> BaseAgent:
    """The model decides. Nothing checks a length or a figure, and a fourth revision is returned unjudged."""
    order = JUDGE + "If it is fit to publish, call exit_loop. Otherwise reply with your corrections."
    steps = [
        _role("critic", models, order, "instructions", tools=[exit_loop]),
        _role("reviser", models, REVISE, "draft"),
    ]
    loop = LoopAgent(name="rounds", sub_agents=steps, max_iterations=4)
    return SequentialAgent(name="workshop", sub_agents=[_role("writer", models, WRITE, "draft"), loop])


def _role(name: str, models: Models, instruction: str, output_key: str, **more) -> LlmAgent:
    return LlmAgent(
        name=name, model=models[name], instruction=instruction, output_key=output_key, include_contents="none", **more
    )


async def run(agent: BaseAgent, brief: Brief) -> dict:
    """The session's final state."""
    wording = f"{brief.task}\nLanguage: {brief.language}. Words: {brief.words}. Include: {brief.must_include}."
    runner = InMemoryRunner(agent)
    who = {"app_name": runner.app_name, "user_id": "me", "session_id": "one"}
    await runner.session_service.create_session(**who, state={"brief": f"{wording}\n{brief.facts_text}"})
    message = types.Content(role="user", parts=[types.Part(text="Go.")])
    async for _ in runner.run_async(user_id="me", session_id="one", new_message=message):
        pass
    return (await runner.session_service.get_session(**who)).state


if __name__ == "__main__":
    offer = Brief.load(Path(__file__).parents[1] / "offer/brief.yaml")
    state = asyncio.run(run(with_arbiter(offer), offer))
    print(state["status"], state["draft"], sep="\n")
