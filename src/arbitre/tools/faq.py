"""`find_answer`, which looks in a provider's file of common questions."""

import os
import re
from pathlib import Path

from arbitre import languages
from arbitre.errors import FileError
from arbitre.files.sheets import open_sheet
from arbitre.files.structured import parse_yaml
from arbitre.files.text import read_text
from arbitre.languages.messages import message
from arbitre.text.normalize import bare
from arbitre.tools.catalogue import MAX_TOPIC, vocabulary
from arbitre.tools.catalogue.index import CourseIndex, RowText
from arbitre.tools.tool import Noted, Tool

FIND_ANSWER = "find_answer"

_MAX_BYTES = 1_000_000
_LONGEST_ANSWER = 5_000
_ANSWERS = 3
_MATTERS = ("address", "cancellation", "funding")
_TOPICS_NAMED = 30
_QUESTION = re.compile(r"^(?:#+ +(.+)|[ *]*(.+\?)[ *]*)$", re.MULTILINE)


def find_answer(path: str | os.PathLike[str]) -> Tool:
    """Return the tool for a file of questions and answers."""
    entries = [(question.strip(), answer.strip()) for question, answer in _read(Path(path))]
    entries = [entry for entry in entries if all(entry)]
    if not entries:
        raise FileError(message("tools.no_questions", path=path))
    for question, answer in entries:
        if len(question + answer) > _LONGEST_ANSWER:
            raise FileError(message("tools.long_answer", path=path, question=question[:60], limit=_LONGEST_ANSWER))
    language = languages.detect(" ".join(question + answer[:200] for question, answer in entries[:50]))
    index = CourseIndex((RowText(question, "", answer) for question, answer in entries), language)

    def find(topic: str) -> Noted:
        found = index.select(topic)
        best = [dict(zip(("question", "answer"), entries[row], strict=True)) for row in found.rows[:_ANSWERS]]
        notes = {
            "ignored": [" ".join(phrase) for phrase in found.ignored],
            "other_subject": bool(best) and bool(_subjects(best[0]["question"]) - _subjects(topic)),
        }
        return Noted(best, {key: note for key, note in notes.items() if note})

    topic = {"type": "string", "description": "What is asked, in a few words.", "minLength": 1, "maxLength": MAX_TOPIC}
    questions = " | ".join(question[:100] for question, _ in entries[:_TOPICS_NAMED])
    about = f"The provider's own answers to common questions; an empty list means none. Among them: {questions}"
    return Tool(FIND_ANSWER, find, {"type": "object", "properties": {"topic": topic}, "required": ["topic"]}, about)


def _subjects(text: str) -> set[str]:
    """Return which of the usual matters a text is about: how to cancel an enrolment is not how to enrol."""
    terms = list(vocabulary.terms(vocabulary.words(text)))
    return {matter for matter in _MATTERS if any((matter,) in term.synonyms for term in terms)}


def _read(path: Path) -> list[tuple[str, str]]:
    suffix = path.suffix.lower()
    if suffix in (".md", ".txt"):
        pieces = _QUESTION.split(read_text(path, limit=_MAX_BYTES).replace("\r\n", "\n"))
        return [
            (heading or line, text) for heading, line, text in zip(*(pieces[at::3] for at in (1, 2, 3)), strict=True)
        ]
    if suffix in (".yaml", ".yml"):
        given = parse_yaml(read_text(path, limit=_MAX_BYTES), name=str(path))
        pairs = list(given.items()) if isinstance(given, dict) else []
        return pairs if all(isinstance(answer, str) for _, answer in pairs) else []
    with open_sheet(path) as sheet:
        names = [bare(header).removesuffix("s") for header in sheet.headers]
        asked = next((at for at, name in enumerate(names) if name in ("question", "q", "sujet", "topic")), None)
        rows = [row.cells for row in sheet.rows()]
    if asked is None:  # The file has no header, so its first row is a question too.
        rows.insert(0, sheet.headers)
    at = asked or 0
    return [(row[at], row[at + 1]) for row in rows if len(row) > at + 1]
