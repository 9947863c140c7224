"""The checks beside the obvious one, and their speed: `python -m benchmarks.checks [CORPUS]`."""

import json
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path
from statistics import fmean

from arbitre import Brief, check
from benchmarks.faults import FRESH
from benchmarks.release import ROOT, sources

CORPUS = Path(__file__).parent / "data" / "copy.jsonl"
OFFER = ROOT / "examples" / "offer" / "brief.yaml"
DIGITS = re.compile(r"\d+")
WORDS = 150
ROUNDS = 8
TURN = 20
"""How many texts one version checks before the other does."""
TIMER = """
import json, sys, time
from arbitre import Brief, check

for line in sys.stdin:
    read = new = 0
    for text, keys in json.loads(line):
        start = time.process_time()
        check(text, brief := Brief(**keys))
        middle = time.process_time()
        check(text, brief)
        read, new = read + time.process_time() - middle, new + middle - start
    print([read, new], flush=True)
"""

Alarms = list[tuple[int | None, int | None]]
Case = tuple[str, dict]


def read(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def ours(text: str, brief: Brief) -> Alarms:
    return [(finding.start, finding.end) for finding in check(text, brief).errors]


def naive(text: str, brief: Brief) -> Alarms:
    """Digits of the text that are not in the brief."""
    known = set(DIGITS.findall(brief.facts_text))
    return [match.span() for match in DIGITS.finditer(text) if match[0] not in known]


def finds(alarms: Alarms, text: str, quote: str | None) -> bool:
    """A fault counts as found only in its place. Length and mentions have none."""
    if quote is None:
        return (None, None) in alarms
    at = text.index(quote)
    return any(start is not None and end is not None and start < at + len(quote) and at < end for start, end in alarms)


def accuracy(rows: list[dict]) -> None:
    for checker in (naive, ours):
        results = [(row, checker(row["text"], Brief(**row["brief"]))) for row in rows]
        refused = [bool(alarms) for row, alarms in results if not row["expect"]]
        found = [
            any(finds(alarms, row["text"], fault["quote"]) for fault in row["expect"])
            for row, alarms in results
            if row["expect"]
        ]
        counts = f"faults found {sum(found)}/{len(found)}, faithful refused {sum(refused)}/{len(refused)}"
        print(f"{checker.__name__:6} {counts}")


def cpu() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def fastest(work: Callable[[], object], runs: int) -> float:
    """In milliseconds of CPU, child processes included."""
    times = []
    for _ in range(runs):
        start = cpu()
        work()
        times.append(cpu() - start)
    return 1000 * min(times)


def growth(rows: list[dict]) -> None:
    """Ten small checks take turns with a large one, so that the machine's load weighs on them alike."""
    faithful = [row for row in rows if not row["expect"] and row["brief"]["language"] == "fr"]
    text = "".join(f"{row['text']}\n" for row in faithful)
    facts = "".join(f"{Brief(**row['brief']).facts_text}\n" for row in faithful)
    serials = count(1)

    def mean(size: int, runs: int) -> float:
        start = cpu()
        for serial in islice(serials, runs):  # A brief that differs at each run is read at each run.
            check(text * size, Brief(facts=facts * size + "." * serial, language="fr"))
        return 1000 * (cpu() - start) / runs

    turns = [(mean(2, 10), mean(20, 1)) for _ in range(5)]
    small, large = map(fmean, zip(*turns, strict=True))
    print(f"text and brief at ten times the size: {small:.0f} ms, then {large:.0f} ms ({large / small:.1f} times)")


def beside_release(rows: list[dict]) -> None:
    """The two versions take turns on the same texts. The first round loads the language data, and does not count."""
    cases = [(row["text"], row["brief"]) for row in rows if not row["expect"]]
    cases += [(row["faithful"][0], {"facts": row["facts"], "language": row["language"]}) for row in read(FRESH)]
    with sources() as (first, latest), timer(first) as release, timer(latest) as today:
        rounds = [[(release(turn), today(turn)) for turn in turns_of(cases, run)] for run in range(ROUNDS + 1)]
    turns = [turn for one in rounds[1:] for turn in one]
    scale = 1000 * WORDS / (ROUNDS * sum(len(text.split()) for text, _ in cases))
    for place, name in enumerate(("the brief already read", "a new brief")):
        then, now = (scale * sum(turn[version][place] for turn in turns) for version in (0, 1))
        print(f"{WORDS} words, {name}: {now:.1f} ms today, {then:.1f} ms in the first release ({now / then:.2f} times)")


def turns_of(cases: list[Case], run: int) -> list[list[Case]]:
    """Return the cases a few at a time. Two texts in a row may share a brief, so a task makes each brief new."""
    new = [(text, keys | {"task": "." * (2 * run + at % 2 + 1)}) for at, (text, keys) in enumerate(cases)]
    return [new[at : at + TURN] for at in range(0, len(new), TURN)]


@contextmanager
def timer(source: Path) -> Iterator[Callable[[list[Case]], list[float]]]:
    """Yield a function that has this source check some cases, and returns the seconds with the brief read, and new."""
    command, environment = [sys.executable, "-c", TIMER], os.environ | {"PYTHONPATH": str(source)}
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:

        def timed(cases: list[Case]) -> list[float]:
            print(json.dumps(cases), file=child.stdin, flush=True)
            return json.loads(child.stdout.readline())

        yield timed


def start_up() -> None:
    with tempfile.TemporaryDirectory() as folder:
        text = Path(folder) / "offer.txt"
        text.write_text(Brief.load(OFFER).facts_text, encoding="utf-8")
        commands = (["-m", "arbitre", "check", str(text), "--brief", str(OFFER)], ["-c", "import google.adk.runners"])
        command, adk = (
            fastest(lambda one=one: subprocess.run([sys.executable, *one], capture_output=True, check=True), 7)
            for one in commands
        )
    print(f"arbitre check: {command:.0f} ms, importing ADK's runner: {adk:.0f} ms ({command / adk:.2f} of it)")


def main() -> None:
    rows = read(Path(sys.argv[1]) if len(sys.argv) > 1 else CORPUS)
    accuracy(rows)
    beside_release(rows)
    growth(rows)
    start_up()


if __name__ == "__main__":
    main()
