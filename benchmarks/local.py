"""A model on this machine writes one draft of the example offer: `python -m benchmarks.local SPEC`. Linux only.

Run nothing else meanwhile, and start with no model loaded in Ollama.
"""

import asyncio
import re
import resource
import sys
import time
from contextlib import suppress
from pathlib import Path

from google.adk.models.llm_request import LlmRequest
from google.genai import types

from arbitre import Brief
from arbitre.models.guard import Guard, Meter
from arbitre.models.progress import watcher
from arbitre.models.registry import Models
from arbitre.models.requests import user_turn
from arbitre.models.usage import Failure, Usage
from arbitre.trace import Run
from arbitre.workshop import prompts

BRIEF = Path(__file__).parents[1] / "examples/offer/brief.yaml"


async def ask(guard: Guard, system: str, user: str, tokens: int) -> Usage:
    config, meter = types.GenerateContentConfig(system_instruction=system, max_output_tokens=tokens), Meter(Run())
    response = await guard.ask(LlmRequest(contents=[user_turn(user)], config=config), meter)
    if isinstance(response, Failure) or meter.usage.calls > 1:
        sys.exit(f"No whole reply at the first attempt: {response}")
    return meter.usage


def peak_gigabytes(spec: str) -> float:
    """Return the peak resident memory of the process that holds the model."""
    if spec.startswith("local:"):
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9
    peaks = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if b"ollama\0runner" in (process / "cmdline").read_bytes():
                peaks += re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())
    return max(map(int, peaks)) * 1024 / 1e9


async def main(spec: str) -> None:
    request, moments = prompts.for_writer(Brief.load(BRIEF)), {}
    watcher.set(lambda step: moments.setdefault(step and step.stage, time.monotonic()))
    started = time.monotonic()
    async with Models(spec) as models:
        guard = models.guard("writer")
        if "quantising" in moments:
            seconds = time.monotonic() - moments["quantising"]
            peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9
            print(f"Quantised once, in {seconds:.0f} s and {peak:.1f} GB. Run it again.")
            return
        await ask(guard, "Reply in one word.", "Hello", 100)
        ready = moments["writing"] - started
        moments.clear()
        usage = await ask(guard, request.system, request.user, request.tokens)
    reading, writing = moments["writing"] - moments["reading"], moments[None] - moments["writing"]
    print(f"| Measure | {spec} |\n|---|---|")
    print(f"| Peak memory | {peak_gigabytes(spec):.1f} GB |")
    print(f"| From cold to a first word | {ready:.0f} s |")
    print(f"| Tokens read a second | {usage.input_tokens / reading:.0f}, of {usage.input_tokens} |")
    print(f"| Tokens written a second | {usage.output_tokens / writing:.1f}, of {usage.output_tokens} |")
    print(f"| A draft | {reading + writing:.0f} s |")


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
