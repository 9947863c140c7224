"""The workshop beside the classic design, both on ADK's Gemini client, against a provider that replays drafts.

python -m benchmarks.loop
"""

import asyncio
import json
import multiprocessing
import os
import tempfile
import time
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

from google.adk.models.google_llm import Gemini

from arbitre import Brief, check
from arbitre.models.registry import Models
from arbitre.trace import Run, TraceFile
from arbitre.workshop.api import Workshop
from benchmarks.classic import ROUNDS, Classic, naive_faults
from tests.provider import Provider

LIGHT, MAIN = "gemini-3.5-flash-lite", "gemini-3.8-flash"
APPROVAL = {"remarks": [], "unsupported": [], "scores": {"clarity": 5, "relevance": 4, "style": 4}, "impossible": None}
PASSES = 10
ROWS = [json.loads(line) for line in (Path(__file__).parent / "data/copy.jsonl").read_text("utf-8").splitlines()]


def serve(pipe):
    """In its own process, so that its CPU is not counted. Takes the next text's drafts; gives what the last cost."""
    with Provider("gemini") as provider:
        drafts = []
        provider.answer = lambda seen: APPROVAL if seen.model == MAIN else drafts.pop(0)
        pipe.send(provider.environment)
        while (following := pipe.recv()) is not None:
            drafts[:] = following
            sizes = [len(seen.system) + len(seen.user) for seen in provider.requests]
            provider.requests.clear()
            pipe.send({"calls": len(sizes), "characters": sum(sizes)})


def again(text):
    """The same text for each round, one space apart, so that the workshop cannot stop early on an unchanged draft."""
    return [text.replace(" ", " " * spaces, 1) for spaces in range(1, ROUNDS + 2)]


def agreed_cases():
    """Clean at once, fixed in round 2 and never fixed, for each brief with drafts on which both checkers agree."""
    clean, faulty = {}, {}
    for row in ROWS:
        brief, name = Brief(**row["brief"]), row["id"].partition("-")[0]
        if check(row["text"], brief).passed == (not naive_faults(row["text"], brief)) == (not row["expect"]):
            (faulty if row["expect"] else clean).setdefault(name, row)
    for name in sorted(clean.keys() & faulty.keys()):
        good, bad = clean[name]["text"], faulty[name]["text"]
        for drafts in ([good], [bad, good], again(bad)):
            yield clean[name]["brief"], drafts


async def measure(pipe, trace):
    async def run(accepts, keys, drafts):
        # A last line of its own, in letters, keeps the checks from reusing their reading of the same brief.
        brief = Brief(**keys | {"facts": f"{keys['facts']}\n{''.join(next(serial))}"})
        pipe.send(drafts)
        pipe.recv()
        started = time.process_time()
        text = await accepts(brief)
        seconds = time.process_time() - started
        pipe.send([])
        # A draft whose preamble was taken off is no longer the faulty text.
        return Counter(pipe.recv() | {"accepted": text.split() == drafts[0].split(), "seconds": seconds})

    async def ours(brief):
        result = await workshop.run(brief, Run(trace.append))
        return result.text if result.status == "accepted" else ""

    serial = product("bcfjkqwz", repeat=6)
    cases = list(agreed_cases())
    figures = defaultdict(dict)
    async with Models(f"gemini:{MAIN}", f"gemini:{LIGHT}") as models:
        workshop = Workshop(models, max_rounds=ROUNDS)
        sides = {"classic": Classic(Gemini(model=LIGHT), Gemini(model=MAIN)).accepts, "arbitre": ours}
        for side, accepts in sides.items():
            outcomes = [(row["expect"], await run(accepts, row["brief"], again(row["text"]))) for row in ROWS]
            figures["Faulty texts accepted"][side] = sum(one["accepted"] for fault, one in outcomes if fault)
            figures["Faithful texts refused"][side] = sum(not one["accepted"] for fault, one in outcomes if not fault)
        # The two take turns on each case, so that the machine's load weighs on them alike.
        totals = defaultdict(Counter)
        for case, (side, accepts) in product(cases * PASSES, sides.items()):
            totals[side] += await run(accepts, *case)
    for side, total in totals.items():
        runs = len(cases) * PASSES
        figures["Model calls a text"][side] = total["calls"] / runs
        figures["Prompt characters a text"][side] = total["characters"] / runs
        figures["CPU a text, ms"][side] = 1000 * total["seconds"] / runs
    return figures, len(cases)


def main():
    pipe, other_end = multiprocessing.Pipe()
    server = multiprocessing.Process(target=serve, args=(other_end,), daemon=True)
    server.start()
    for name in [name for name in os.environ if name.startswith(("GOOGLE_", "GEMINI_", "ARBITRE_"))]:
        del os.environ[name]
    os.environ.update(pipe.recv())
    with tempfile.TemporaryDirectory() as folder:
        figures, cases = asyncio.run(measure(pipe, TraceFile(Path(folder, "trace.jsonl"))))
    pipe.send(None)
    faulty = sum(bool(row["expect"]) for row in ROWS)
    print(
        f"{faulty} faulty and {len(ROWS) - faulty} faithful texts; {cases} runs on drafts where both checkers agree\n"
    )
    print("| Measure | Classic | arbitre | Ratio |\n|---|---|---|---|")
    for name, of in figures.items():
        print(f"| {name} | {of['classic']:.4g} | {of['arbitre']:.4g} | {of['arbitre'] / of['classic']:.2f} |")


if __name__ == "__main__":
    main()
