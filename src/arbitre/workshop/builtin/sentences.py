"""Clauses to sentences: those of one note, or two short ones on one topic, are said in one breath."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from arbitre.reading.words import count_words
from arbitre.workshop.builtin import grammar
from arbitre.workshop.builtin.clauses import Clause
from arbitre.workshop.builtin.wording import Phraser

MOST_CLAUSES = 3
MOST_WORDS = 32
SHORT_PAIR = 18

_ALONE = ("name", "prose", "note")
_FIRST_KEPT = ("name", "price", "contact", "date")


@dataclass(frozen=True)
class Sentence:
    text: str
    clauses: tuple[Clause, ...]
    rank: int
    """The lower, the sooner it is chosen when room is short."""
    leans: bool
    """It opens with a pronoun, so it needs the sentence before."""

    @property
    def is_note(self) -> bool:
        """No frame fitted, so the fact stands as typed after a colon."""
        return self.clauses[0].topic == "note"


def sentences(clauses: Sequence[Clause], phraser: Phraser, *, flowing: bool) -> list[Sentence]:
    """Without `flowing`, each note stands alone: smaller pieces fit a tight length more easily."""
    words = phraser.words
    result: list[Sentence] = []
    previous = ""
    for group in _groups(clauses, phraser, flowing=flowing):
        text = _joined(group, phraser)
        opening = text
        is_known = _has_subject(previous, phraser) or (len(result) == 1 and _introduces_subject(result[0], phraser))
        if flowing and is_known and not group[0].owner and _has_subject(text, phraser):
            pronoun = words.grammar["pronouns"][grammar.gender(phraser.subject, words)]
            text = pronoun + text.removeprefix(phraser.subject)
        previous = opening
        text = grammar.capitalised(f"{group[0].owner} {text}".strip())
        rank = 0 if not result else min(_rank(clause, phraser) for clause in group)
        leans = bool(result) and words.opens("anaphor", text)
        result.append(Sentence(text if text.endswith(("?", "!", "…")) else f"{text}.", tuple(group), rank, leans))
    return result


def _introduces_subject(sentence: Sentence, phraser: Phraser) -> bool:
    noun = grammar.head(phraser.subject, phraser.words)
    return sentence.clauses[0].topic == "name" and noun in sentence.text.lower()


def _rank(clause: Clause, phraser: Phraser) -> int:
    topic = clause.topic
    if topic == "prose":
        kinds = (("price", "money"), ("contact", "contact"), ("date", "date"))
        topic = next((name for name, kind in kinds if phraser.words.holds(kind, clause.wordings[0])), topic)
    return _FIRST_KEPT.index(topic) if topic in _FIRST_KEPT else len(_FIRST_KEPT) + (topic in ("note", "reference"))


def _groups(clauses: Sequence[Clause], phraser: Phraser, *, flowing: bool) -> Iterator[list[Clause]]:
    # "(all ex VAT)" speaks for each price of its note, so these must not be parted.
    bound = {clause.note for clause in clauses if phraser.words.holds("all_of_them", clause.wordings[0])}
    group: list[Clause] = []
    for clause in clauses:
        same_note = bool(group) and clause.note == group[-1].note
        is_tied = same_note and (clause.note in bound or clause.topic == "predicate")
        if group and not is_tied and not ((same_note or flowing) and _may_join(group, clause, phraser)):
            yield group
            group = []
        if group or clause.topic != "predicate":
            group.append(clause)
    if group:
        yield group


def _may_join(group: Sequence[Clause], clause: Clause, phraser: Phraser) -> bool:
    last = group[-1]
    if clause.owner != last.owner or clause.topic in _ALONE or last.topic in _ALONE:
        return False
    # An order does not coordinate with a statement, only with another way to do the same thing.
    if _invitation(clause) or _invitation(last):
        return len(group) == 1 and _invitation(clause) == _invitation(last)
    texts = [each.wordings[0] for each in (*group, clause)]
    size = sum(map(count_words, texts))
    if len(texts) > MOST_CLAUSES or size > MOST_WORDS or any(", " in text for text in texts):
        return False
    is_related = clause.topic == last.topic or all(_has_subject(text, phraser) for text in texts)
    if clause.owner or clause.note == last.note:
        return is_related or bool(clause.owner)
    is_simple = not any(phraser.words.holds("conjunction", text) for text in texts)
    return is_related and is_simple and len(group) == 1 and size <= SHORT_PAIR


def _invitation(clause: Clause) -> str:
    """The "to get in touch" of a way to get in touch."""
    return clause.wordings[0].partition(", ")[0] if clause.topic == "contact" else ""


def _has_subject(text: str, phraser: Phraser) -> bool:
    """The subject, then its verb: "the course fee" is another subject."""
    rest = text.removeprefix(f"{phraser.subject} ")
    return rest != text and phraser.words.opens("own_verb", rest)


def _joined(group: Sequence[Clause], phraser: Phraser) -> str:
    """A subject, or a subject and its verb, is not said twice."""
    texts = [clause.wordings[0] for clause in group]
    if len(group) == 2 and _invitation(group[0]) and _invitation(group[0]) == _invitation(group[1]):
        return f"{texts[0]} {phraser.words.grammar['or']} {texts[1].partition(', ')[2]}"
    said = [texts[0]]
    for before, text in pairwise(texts):
        if _has_subject(before, phraser) and _has_subject(text, phraser):
            text = text.removeprefix(f"{phraser.subject} ")
            verb = phraser.words.pattern("@shared_verb ").match(text)
            if verb and before.startswith(f"{phraser.subject} {verb[0]}"):
                text = text[verb.end() :]
        elif (start := phraser.words.pattern("@shared_start ").match(text)) and before.startswith(start[0]):
            text = text[start.end() :]
        said.append(text)
    return said[0] if len(said) == 1 else f"{', '.join(said[:-1])} {phraser.words.grammar['and']} {said[-1]}"
