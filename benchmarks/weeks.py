"""A shop's second week, with new prices and stock, as a whole process: `python -m benchmarks.weeks [ITEMS]`."""

import csv
import json
import os
import re
import resource
import subprocess
import sys
import time
from collections import deque
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.provider import Provider, Say

HEADER = ["Handle", "Title", "Body (HTML)", "Vendor", "Option1 Name", "Option1 Value", "Variant Inventory Qty"]
SIZES = ("20 cm", "24 cm", "28 cm")
OLD = "<p>Enamelled cast iron, for any hob and for the oven up to 250 °C.</p><p>From £19.</p>"
DRAFT = (
    "<p>The {name} is made of enamelled cast iron, and goes from the hob to the oven up to 250 °C.</p>"
    "<p>From £{0}.</p><ul><li>20 cm: £{0}</li><li>24 cm: £{1}</li><li>28 cm: £{2}</li></ul>"
)


def write_sheet(path: Path, items: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*HEADER, "Variant Price"])
        for item in range(items):
            for at, size in enumerate(SIZES):
                own = ["", "", "", ""] if at else [f"Tern T{item} casserole", OLD, "Marlow & Reed", "Diameter"]
                writer.writerow([f"tern-{item}", *own, size, item % 9, f"{60 + item % 300 + 30 * at}.00"])


def write_next_week(last: Path, path: Path) -> None:
    """The shop has taken last week's texts, and every price and stock level has changed since."""
    with last.open(encoding="utf-8", newline="") as old, path.open("w", encoding="utf-8", newline="") as new:
        rows, writer = csv.reader(old), csv.writer(new)
        writer.writerow(next(rows))
        writer.writerows([*row[:-2], int(row[-2]) + 1, f"{float(row[-1]) * 1.05:.2f}"] for row in rows)


def answer(seen) -> Say:
    if seen.schema:
        return Say(json.dumps(seen.accounted({"scores": {"clarity": 5, "relevance": 5, "style": 5}})))
    return Say(DRAFT.format(*re.findall(r"Price: (\d+)", seen.user), name=re.search(r"Title: (.+)", seen.user)[1]))


def run(folder: Path, sheet: str, provider: Provider) -> tuple[dict, float, float]:
    """Return the summary, the seconds, and the seconds of CPU."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("ARBITRE_", "GOOGLE_", "GEMINI_"))}
    command = [sys.executable, "-m", "arbitre", "batch", sheet, "--export", "back.csv", "--model", provider.spec]
    started, cpu = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    ran = subprocess.run([*command, "--json"], cwd=folder, env=inherited | provider.environment, capture_output=True)
    if ran.returncode:
        sys.exit(f"Not every item was accepted:\n{ran.stdout.decode()[:500]}\n{ran.stderr.decode()[-2000:]}")
    used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
    return json.loads(ran.stdout), time.perf_counter() - started, used


def measure(items: int) -> float:
    with TemporaryDirectory() as name, Provider("openai") as provider:
        folder = Path(name)
        provider.requests, provider.answer = deque(maxlen=0), answer
        write_sheet(folder / "first.csv", items)
        run(folder, "first.csv", provider)
        write_next_week(folder / "back.csv", folder / "second.csv")
        summary, seconds, cpu = run(folder, "second.csv", provider)
    swapped, calls = summary["changes"]["figures"], summary["usage"]["calls"]
    print(f"{items:,} items: {swapped:,} given new figures, {calls} calls, {seconds:.1f} s ({cpu:.1f} s of CPU)")
    return seconds


if __name__ == "__main__":
    largest = int(sys.argv[1]) if sys.argv[1:] else 10_000
    small, large = measure(largest // 10), measure(largest)
    print(f"time x{large / small:.1f}")
