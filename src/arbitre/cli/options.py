"""Options that several commands share."""

from pathlib import Path

import click
from click import option

PATH = click.Path(path_type=Path, readable=False)
"""Unchecked, since whoever opens it can say better what is wrong."""
DEFAULT_TRACE = Path("outputs/trace.jsonl")

as_json = option("--json", "as_json", is_flag=True, help="Print the result object alone, as JSON.")
trace = option("--trace", type=PATH, default=DEFAULT_TRACE, help="The trace to append to.")
encoding = option(
    "--encoding",
    metavar="NAME",
    help="The encoding of files that are not UTF-8, such as cp1252 or mac-roman. Default: detected.",
)
model = option(
    "--model",
    metavar="SPEC",
    help="Model for every role: gemini:NAME, anthropic:NAME, openai:NAME, ollama:NAME, local:REPO, script:FILE "
    "or builtin. Default: ARBITRE_MODEL, then Gemini if its key is set, then builtin.",
)
writer_model = option(
    "--writer-model", metavar="SPEC", help="Model for writer and reviser. Default: ARBITRE_WRITER_MODEL."
)
critic = option(
    "--critic", metavar="SPEC", help="A model that reads each text that passes the checks, sentence by sentence."
)
max_rounds = option("--max-rounds", type=click.IntRange(1), default=4, help="How many drafts may be judged.")
judge = option(
    "--judge",
    type=click.Choice(["arbiter", "critic"]),
    default="arbiter",
    help="Who accepts a draft that passes the checks: Python, on the scores, or the critic itself.",
)
timeout = option(
    "--timeout",
    type=float,
    metavar="SECONDS",
    help="Deadline on each attempt to reach a model. Default: 120, or 600 for ollama: and local:.",
)
catalogue = option("--catalogue", type=PATH, help="Your courses: CSV, XLSX, ODS or JSON. Default: a sample.")
tools = option("--tools", type=PATH, multiple=True, help="A Python file that declares tools. It is run. Repeatable.")
faq = option("--faq", type=PATH, help="Your common questions and their answers: a sheet, YAML, Markdown or text.")
name = option("--name", help="What the assistant is called.")
max_calls = option("--max-calls", default=8, help="How many tool calls may be attempted, refused ones included.")
