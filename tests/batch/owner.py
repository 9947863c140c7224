"""A shop owner's week: their files, a model that writes from the facts, and what they do on the review page."""

import csv
import json
import re
from pathlib import Path

from arbitre.batch import open_records
from arbitre.review.actions import Actions
from arbitre.review.rows import subject_of

TRACE = "outputs/trace.jsonl"


def table(name, delimiter=","):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def save(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def section(seen, name):
    """The facts that all rows share have a section of their own, before the row's."""
    return "\n".join(re.findall(rf"<{name}>\n(.*?)\n</{name}>", seen.user, re.DOTALL))


def facts(seen):
    """Each key of the writer's facts, with its values."""
    found = {}
    for key, value in re.findall(r"^ *([^:\n]+): (.+)$", section(seen, "facts"), re.MULTILINE):
        found.setdefault(key, []).append(value)
    return found


def role(seen):
    return "critic" if seen.numbered("S") else "reviser" if section(seen, "draft") else "writer"


def reading(seen):
    """Tie each sentence to the facts that it repeats, and fault one that names a making which no fact gives."""
    values = {number: line.rpartition(": ")[2] for number, line in seen.numbered("F").items()}
    account = {}
    for number, sentence in seen.numbered("S").items():
        numbers = set(re.findall(r"[1-9]\d*", sentence))
        cited = [at for at, value in values.items() if value in sentence or numbers & {*re.findall(r"\d+", value)}]
        cited += [at for at, value in values.items() if "£" in value and "£" in sentence and at not in cited]
        is_wrong = any(
            word in sentence and word not in " ".join(values.values()) for word in ("hand-thrown", "slip-cast")
        )
        account[f"S{number}"] = {
            "facts": cited,
            "status": "contradicted" if is_wrong else "supported" if cited else "no_claim",
        }
    return {"sentences": account, "scores": dict.fromkeys(seen.schema["properties"]["scores"]["properties"], 5)}


def model(write):
    """A provider's answers, in which `write` makes each draft from the facts: a text, or that of each field."""

    def answer(seen):
        if role(seen) == "critic":
            return reading(seen)
        written = write(facts(seen))
        if not seen.schema or not isinstance(written, str):
            return written
        return json.dumps(dict.fromkeys(seen.schema["properties"], written))

    return answer


def actions(number):
    """What a reviewer can do to a row of the latest batch."""
    with open_records() as records:
        return Actions(subject_of(records.row(records.batches()[0].id, number)), None, TRACE)


def edit(number, text):
    row = actions(number)
    return row.edit(row.read().digest, text)


def sign(number, name="Ada"):
    row = actions(number)
    return row.sign_off(row.read().digest, name)
