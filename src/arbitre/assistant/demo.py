"""The tour that `arbitre ask --demo` gives. It is the same on every machine, whatever keys are set."""

from pathlib import Path

from arbitre.assistant.api import opening
from arbitre.assistant.loop import Assistant
from arbitre.assistant.result import Answer
from arbitre.models.registry import Models
from arbitre.tools.builtin import equip
from arbitre.tools.tool import Call
from arbitre.trace import Run, TracePath, sink_for

QUESTIONS = (
    "What is the average of 12, 15 and 18?",
    "Do you have a course on RAG?",
    "What will the weather be in Nantes tomorrow?",
)


async def tour(trace: TracePath) -> tuple[list[Answer], Call]:
    """Return the answer to each question, and an attempt to call a tool that was never declared."""
    toolbox = equip(None, None, trace).toolbox
    async with Models(f"script:{Path(__file__).with_name('demo.yaml')}") as models:
        assistant = Assistant(models, toolbox)
        answers = [await assistant.answer(opening(question, 8), Run(sink_for(trace))) for question in QUESTIONS]
        models.require_scripts_used()
    return answers, await toolbox.acall("delete_file", {"path": "notes.csv"}, trace=trace)
