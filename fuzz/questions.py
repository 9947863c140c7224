"""Any conversation gets answers from the built-in planner, whose every call the gate admits.

pip install atheris && python fuzz/questions.py -max_total_time=180
"""

import json
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["arbitre.assistant"]):
    from arbitre import Catalogue, languages
    from arbitre.assistant.api import ask

FOLDER = Path(__file__).parents[1] / "benchmarks" / "data" / "questions"
CATALOGUES = {path.name: Catalogue.load(path) for path in FOLDER.glob("*.csv")}
CASES = [json.loads(line) for line in (FOLDER / "questions.jsonl").read_text("utf-8").splitlines()]

# Random bytes seldom make a question, so real ones are given the planner's own words and some figures.
TABLES = [languages.load(code, "planner")[name] for code in languages.CODES for name in ("kinds", "cues", "periods")]
WORDS = [phrase.strip() for table in TABLES for phrases in table.values() for phrase in phrases.split(",")]
FIGURES = [
    *[
        "0",
        "1",
        "2",
        "3",
        "12",
        "0,5",
        "20%",
        "100%",
        "13/20",
        "1h30",
        "£90",
        "1e9",
        "2027",
        "29/02",
        "31/12/9999",
        "01/01/0001",
        "(",
        ")",
        "+",
        "-",
        "x",
        "/",
        ",",
        ":",
        "?",
    ]
]
FIGURES += ["1 200 €", "3 days", "7 h", "2 people", "9" * 40]


def reworded(source, question):
    words = question.split()
    for _ in range(source.ConsumeIntInRange(0, 6)):
        at, choice = source.ConsumeIntInRange(0, len(words)), source.ConsumeIntInRange(0, 9)
        word = source.ConsumeUnicode(3) if choice == 9 else source.PickValueInList(WORDS if choice > 4 else FIGURES)
        words[at : at + source.ConsumeIntInRange(0, 3)] = [word]
    return " ".join(words)


def one_input(data):
    source = atheris.FuzzedDataProvider(data)
    case, answer = source.PickValueInList(CASES), None
    for turn in (*case["before"], case["question"]):
        question = reworded(source, turn if source.ConsumeIntInRange(0, 3) < 3 else "")
        if question.strip():
            answer = ask(question, catalogue=CATALOGUES[case["catalogue"]], after=answer, model="builtin")
            assert answer.text, question
            assert all(call.status != "refused" for call in answer.calls), (question, answer.calls)


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
