"""Time and memory of `arbitre audit`, as a whole process, at two sizes a factor of ten apart.

python -m benchmarks.audit [EVENTS]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import arbitre
from arbitre.trace import TraceFile

EXAMPLE = Path(__file__).parents[1] / "examples/offer"


def sample(folder):
    """One workshop run and twenty calculations: a verdict to recompute for every sixty events or so."""
    path = folder / "sample.jsonl"
    arbitre.write(EXAMPLE / "brief.yaml", model=f"script:{EXAMPLE / 'script.yaml'}", trace=path)
    for number in range(20):
        arbitre.ask(f"{number} * 12,5", model="builtin", trace=path)
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def measure(path, events, size):
    trace = TraceFile(path)
    for copy in range(size // len(events)):
        trace.append([event | {"run": f"{event['run']}-{copy}"} for event in events])
    # The peak of a forked child starts at its parent's, so a fresh interpreter stands between the two.
    watcher = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    started = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", watcher, sys.executable, "-m", "arbitre", "audit", path])
    return time.perf_counter() - started, int(peak) / 1024


def main(size=1_000_000):
    os.environ.pop("ARBITRE_TRACE_KEY", None)
    with tempfile.TemporaryDirectory() as name:
        events = sample(Path(name))
        small, large = (measure(Path(name, f"{one}.jsonl"), events, one) for one in (size // 10, size))
    print(f"| Audit | {size // 10:,} events | {size:,} events | Ratio |\n|---|---|---|---|")
    for label, one, other in zip(("Seconds", "Peak memory, MB"), small, large, strict=True):
        print(f"| {label} | {one:.1f} | {other:.1f} | {other / one:.2f} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
