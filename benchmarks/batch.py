"""`arbitre batch` as a whole process, beside the first release. Models are a provider on loopback.

python -m benchmarks.batch                 # every measure, at the published sizes
python -m benchmarks.batch --scale 0.1     # a tenth of each
python -m benchmarks.batch rate            # one measure
"""

import argparse
import csv
import filecmp
import json
import os
import re
import subprocess
import sys
import time
from collections import deque
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter

from benchmarks.release import sources
from tests.provider import Provider, Say

CONCURRENCY = 32
LATENCY = 1.0
CALLS_A_ROW = 2
TEMPLATE = """
language: en
task: Product sheet for an online kitchen shop
hide: [purchase price]
must_include: ["{product}", "{brand}"]
must_avoid: [best, ultimate]
words: [30, 80]
rubric: {clarity: Understood at first reading}
"""
HEADER = ["product", "brand", "material", "capacity", "features", "price", "warranty", "purchase price"]
FEATURES = "The temperature can be set from 40 to 100 °C. The narrow spout gives a slow, steady pour."
DRAFT = "Meet the {product} from {brand}, made of {material}. It holds {capacity}. {features} It costs {price}."
WRONG = 10
"""One text to check in so many has another price."""


@dataclass(frozen=True)
class Measure:
    seconds: float
    cpu: float
    """Of the command and of the processes that it starts."""
    megabytes: float
    """The peak of the largest of them."""


def line(n: int, with_text: bool) -> list:
    cells = [f"Tern {n} kettle", "Marlow & Reed", "steel", f"{500 + n % 900} ml", FEATURES, f"£{20 + n % 80}"]
    facts = dict(zip(HEADER, cells, strict=False)) | ({} if n % WRONG else {"price": "£19"})
    return [*cells, "2 years", n, *[DRAFT.format(**facts)] * with_text]


def write_sheet(path: Path, rows: int, with_text: bool = False) -> None:
    lines = [[*HEADER, *["description"] * with_text], *(line(n, with_text) for n in range(rows))]
    if path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(lines)
        return
    with xlsxwriter.Workbook(path) as book:  # With shared strings, as Excel saves it.
        tab = book.add_worksheet()
        for number, cells in enumerate(lines):
            tab.write_row(number, 0, cells)


def answer(seen, latency: float) -> Say:
    if seen.schema:
        scores = {"scores": {"clarity": 5}}
        return Say(json.dumps(seen.accounted(scores) if seen.numbered("S") else scores), delay=latency)
    facts = dict(re.findall(r"^(\w+): (.+)$", seen.user.partition("<facts>")[2], re.MULTILINE))
    return Say(DRAFT.format(**facts), delay=latency)


def set_up(folder: Path, rows: int, extension: str, with_text: bool = False) -> list[str]:
    """Write a sheet and its template, and return the command that runs them."""
    folder.mkdir(exist_ok=True)
    (folder / "template.yaml").write_text(TEMPLATE, encoding="utf-8")
    # In another process: a child's peak memory starts from its parent's.
    sheet = f"Path({str(folder / f'in.{extension}')!r})"
    subprocess.run(
        [sys.executable, "-c", f"from benchmarks.batch import *; write_sheet({sheet}, {rows}, {with_text})"], check=True
    )
    return f"batch in.{extension} --brief template.yaml -o out.{extension}".split()


def start(folder: Path, arguments: list[str], environment: dict[str, str]) -> subprocess.Popen:
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("ARBITRE_", "GOOGLE_", "GEMINI_"))}
    with (folder / "log").open("ab") as log:
        command = [sys.executable, "-m", "arbitre", *arguments]
        return subprocess.Popen(command, cwd=folder, env=inherited | environment, stdout=log, stderr=log)


def wait(process: subprocess.Popen, started: float) -> Measure:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    peak = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
    return Measure(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak)


def run(folder: Path, arguments: list[str], environment: dict[str, str], status: int = 0) -> Measure:
    started = time.perf_counter()
    took = wait(process := start(folder, arguments, environment), started)
    if process.returncode != status or b"Traceback" in (folder / "log").read_bytes():
        sys.exit(f"The batch ended with status {process.returncode}:\n{(folder / 'log').read_text('utf-8')[-2000:]}")
    return took


def written(rows: int, latency: float, source: Path, options: argparse.Namespace) -> Measure:
    with TemporaryDirectory() as name, Provider(options.client) as provider:
        calls = count()
        provider.requests = deque(maxlen=0)
        provider.answer = lambda seen: (next(calls), answer(seen, latency))[1]
        command = [
            *set_up(Path(name), rows, options.format),
            f"--concurrency={CONCURRENCY}",
            f"--model={provider.spec}",
        ]
        took = run(Path(name), command, provider.environment | {"PYTHONPATH": str(source)})
    if next(calls) != CALLS_A_ROW * rows:
        sys.exit("Not every row was accepted at its first draft.")
    return took


def checked(folder: Path, rows: int, source: Path, options: argparse.Namespace, *more: str) -> Measure:
    command = [*set_up(folder, rows, options.format, with_text=True), "--check=description", *more]
    return run(folder, command, {"PYTHONPATH": str(source)}, status=1)


def rate(release: Path, today: Path, options: argparse.Namespace) -> None:
    for rows in (round(2000 * options.scale), round(640 * options.scale)):
        ideal = rows * CALLS_A_ROW * LATENCY / CONCURRENCY
        for name, source in (("release", release), ("today", today)):
            took = written(rows, LATENCY, source, options)
            print(
                f"rate, {rows:,} rows, {name}: {ideal / took.seconds:.1%} of the ideal, "
                f"{took.seconds:.1f} s for {ideal:.1f} s; {took.cpu / rows * 1000:.1f} ms of CPU a row"
            )


def cores(release: Path, today: Path, options: argparse.Namespace) -> None:
    rows = round(10_000 * options.scale)
    sides = {"release": (release,), "today, one process": (today, "--concurrency=1"), "today": (today,)}
    with TemporaryDirectory() as name:
        folders = [Path(name, str(number)) for number in range(len(sides))]
        for folder, (side, (source, *more)) in zip(folders, sides.items(), strict=True):
            took = checked(folder, rows, source, options, *more)
            print(f"--check, {rows:,} rows, {side}: {took.seconds:.1f} s, {took.cpu / took.seconds:.2f} cores")
        one, all_ = folders[1:]
        is_same = events(one) == events(all_)
        if options.format == "csv":  # A workbook holds the time at which it was written.
            is_same &= filecmp.cmp(one / "out.csv", all_ / "out.csv", shallow=False)
    print(f"--check on one process and on all: {'the same' if is_same else 'DIFFERENT'}")


def events(folder: Path) -> int:
    """Return a hash of the trace, less what differs between any two runs."""
    with next(folder.rglob("trace.jsonl")).open(encoding="utf-8") as file:
        return hash(tuple(hash(str(json.loads(one) | dict.fromkeys(("run", "time", "hash")))) for one in file))


def growth(_: Path, today: Path, options: argparse.Namespace) -> None:
    def check(rows: int) -> Measure:
        with TemporaryDirectory() as name:
            return checked(Path(name), rows, today, options)

    for job, rows, measure in (("--check", 10_000, check), ("writing", 1000, lambda n: written(n, 0, today, options))):
        rows = round(rows * options.scale)
        small, large = measure(rows), measure(10 * rows)
        print(
            f"{job}, {rows:,} then {10 * rows:,} rows: time x{large.seconds / small.seconds:.1f} "
            f"({small.seconds:.1f} then {large.seconds:.1f} s), memory x{large.megabytes / small.megabytes:.2f} "
            f"({small.megabytes:.0f} then {large.megabytes:.0f} MB)"
        )


def main(arguments: list[str] | None = None) -> None:
    measures = {"rate": rate, "cores": cores, "growth": growth}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("only", nargs="?", choices=measures)
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--client", choices=["gemini", "openai"], default="openai")
    parser.add_argument("--format", choices=["csv", "xlsx"], default="xlsx")
    options = parser.parse_args(arguments)
    with sources() as (release, today):
        for name in [options.only] if options.only else measures:
            measures[name](release, today, options)


if __name__ == "__main__":
    main()
