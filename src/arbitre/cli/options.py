"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

DEFAULT_TRACE = Path("outputs/trace.jsonl")

AsJson = Annotated[bool, Option("--json", help="Print the result object alone, as JSON.")]
Trace = Annotated[Path, Option("--trace", metavar="PATH", help="The trace to append to.")]
Model = Annotated[
    str | None,
    Option(
        "--model",
        metavar="SPEC",
        help="Model for every role: gemini:NAME, openai:NAME, ollama:NAME, local:REPO, script:FILE or builtin. "
        "Default: ARBITRE_MODEL, then Gemini if its key is set, then builtin.",
    ),
]
WriterModel = Annotated[
    str | None,
    Option("--writer-model", metavar="SPEC", help="Model for writer and reviser. Default: ARBITRE_WRITER_MODEL."),
]
MaxRounds = Annotated[int, Option("--max-rounds", min=1, help="How many drafts may be judged.")]
Judge = Annotated[
    Literal["arbiter", "critic"],
    Option(help="Who accepts a draft that passes the checks: Python, on the scores, or the critic itself."),
]
Timeout = Annotated[
    float | None,
    Option(
        "--timeout",
        metavar="SECONDS",
        help="Deadline on each attempt to reach a model. Default: 120, or 600 for ollama: and local:.",
    ),
]
