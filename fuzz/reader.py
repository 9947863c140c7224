"""Fuzz the reader and the checks: `python fuzz/reader.py -max_total_time=120`. Needs `atheris`.

Random bytes seldom make a figure, so half of the choices here are words of the language data.
"""

import re
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["arbitre"]):
    from arbitre import Brief, check, languages

DATA = " ".join(
    path.read_text(encoding="utf-8")
    for topic in ("numbers", "units", "qualifiers", "calendar", "topics")
    for path in sorted(Path(languages.__file__).parent.glob(f"*/{topic}.toml"))
)
WORDS = sorted(set(re.findall(r"[^\W\d_]+'?", DATA)))
COMMON = [*"0123456789.,:/-+%€£$()\n x½'", "12", "30", "1 200", "2027", "4,8", "h", "à", "et", "par", "mois", "soit"]
COMMON += ["mars", "lundi", "deux", "cent", "a", "to", "per", "month", "total", "save", "pm", "May", "half", "one"]


def compose(data: atheris.FuzzedDataProvider) -> str:
    pieces = []
    for _ in range(data.ConsumeIntInRange(1, 40)):
        choice = data.ConsumeIntInRange(0, 9)
        piece = data.ConsumeUnicode(4) if choice == 9 else data.PickValueInList(WORDS if choice > 6 else COMMON)
        pieces.append(piece + " " * (choice % 3 > 0))
    return "".join(pieces)


def one_input(raw: bytes) -> None:
    data = atheris.FuzzedDataProvider(raw)
    brief = Brief(facts=f"facts\n{compose(data)}", language=data.PickValueInList(list(languages.CODES)))
    text = compose(data)
    verdict = check(text, brief)
    for found in (*verdict.findings, *verdict.evidence):
        assert found.start is None or (found.quote and text[found.start : found.end] == found.quote), found
    for fact in (fact for evidence in verdict.evidence for fact in evidence.facts):
        assert brief.facts_text[fact.start : fact.end] == fact.quote != "", fact


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
