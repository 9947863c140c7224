"""What the checks find by kind of fault, and the true texts that they refuse: `python -m benchmarks.faults [SET]`."""

import json
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

from arbitre import Brief, Verdict, check
from arbitre.batch.choices import learn_choices

FRESH = Path(__file__).parent / "data" / "fresh.jsonl"


def choices(sheet: list[dict]) -> dict[str, tuple[str, ...]]:
    """The sets that a batch would learn from these rows."""
    return learn_choices(item["facts"] for item in sheet if isinstance(item["facts"], dict))


def severities(faulty: Verdict, faithful: Verdict) -> set[str]:
    """Of the findings that planting the fault brought. One that the faithful text also has is no find."""
    known = {(one.code, one.quote) for one in faithful.findings}
    return {one.severity for one in faulty.findings if (one.code, one.quote) not in known}


def score(items: list[dict]) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    for _, group in groupby(sorted(items, key=lambda item: item["sheet"]), lambda item: item["sheet"]):
        sheet = list(group)
        for item in sheet:
            keys = {key: item[key] for key in ("facts", "language", "format")}
            brief = Brief(**keys, sheet_choices=choices(sheet))
            verdicts = [check(text, brief) for text in item["faithful"]]
            outcomes = [("faithful", {one.severity for one in verdict.findings}) for verdict in verdicts]
            for fault in item["faults"]:
                text = item["faithful"][fault["base"]].replace(fault["old"], fault["new"])
                outcomes.append((fault["kind"], severities(check(text, brief), verdicts[fault["base"]])))
            counts.update((kind, min(found, default="none")) for kind, found in outcomes)
    return counts


def main() -> None:
    path = Path(sys.argv[1]) if len(sys.argv) > 1 else FRESH
    counts = score([json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()])
    print(f"{'':12} texts refused warned")
    for kind in sorted({kind for kind, _ in counts}, key=lambda kind: (kind == "faithful", -counts[kind, "error"])):
        refused, warned = counts[kind, "error"], counts[kind, "warning"]
        print(f"{kind:12} {refused + warned + counts[kind, 'none']:5} {refused:7} {warned:6}")


if __name__ == "__main__":
    main()
