"""The built-in planner on customers' questions: `python -m benchmarks.questions [-v] [FOLDER]`."""

import datetime
import json
import re
import sys
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import arbitre
from arbitre.files.sheets import open_sheet

FOLDER = Path(__file__).parent / "data" / "questions"


class Written(datetime.date):
    """The day that the questions were written for, since "next month" and "the next session" depend on it."""

    @classmethod
    def today(cls):
        return datetime.date(2026, 12, 31)


def titles_of(catalogue):
    with open_sheet(catalogue.path) as sheet:
        return [row.cells[sheet.columns.index(catalogue.title)] for row in sheet.rows()]


def outcome(case, answer, titles):
    """An answer is right if it names the expected courses and no other, and has the expected number and cells."""
    if answer.status != "answered":
        return "right" if case["expect"] == "no_answer" else "asked or refused"
    expected = {titles[row - 1] for row in case["rows"]}
    named = {title for title in titles if re.search(rf"^(- )?{re.escape(title)}( \(| —|$)", answer.text, re.MULTILINE)}
    digits = re.sub(r"(?<=\d)[\s,](?=\d{3})", "", answer.text).replace(",", ".")
    has_number = case["number"] is None or float(case["number"]) in map(float, re.findall(r"\d+(?:\.\d+)?", digits))
    has_cells = all(cell.lower() in answer.text.lower() for cell in case["says"])
    is_whole = named <= expected if case["kind"] == "count" else named == expected and has_cells
    return "right" if case["expect"] == "answer" and has_number and is_whole else "wrong"


def main(folder, verbose):
    catalogues = {path.name: arbitre.Catalogue.load(path) for path in folder.glob("*.csv")}
    tally = Counter()
    for case in map(json.loads, (folder / "questions.jsonl").read_text("utf-8").splitlines()):
        catalogue, answer = catalogues[case["catalogue"]], None
        for question in (*case["before"], case["question"]):
            answer = arbitre.ask(question, catalogue=catalogue, after=answer, model="builtin")
        tally[found := outcome(case, answer, titles_of(catalogue))] += 1
        if verbose and found != "right":
            print(
                f"{found}: {' / '.join((*case['before'], case['question']))}\n{answer.text}\nRight: {case['right']}\n"
            )
    print(f"{tally.total()} questions:", ", ".join(f"{count} {name}" for name, count in tally.most_common()))


if __name__ == "__main__":
    folders = [Path(one) for one in sys.argv[1:] if one != "-v"]
    with patch("arbitre.assistant.api.date", Written), patch("arbitre.tools.courses.date", Written):
        main(folders[0] if folders else FOLDER, "-v" in sys.argv)
