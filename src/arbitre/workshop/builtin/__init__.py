"""The writer that needs no model. Rules cannot guess grammar, so it only chooses whole facts and lays them out."""

from dataclasses import dataclass

from arbitre import languages
from arbitre.brief import Brief, Field, Mention, entries, parts, roomiest, values_under, wordings
from arbitre.brief.facts import MASK
from arbitre.checks import check_stated
from arbitre.checks.forbidden import occurrences
from arbitre.text.headers import header_text
from arbitre.text.words import find_phrase
from arbitre.workshop.builtin.labels import labelled, says
from arbitre.workshop.builtin.notes import Note, gather
from arbitre.workshop.builtin.points import standing_alone, with_stop
from arbitre.workshop.builtin.selection import Form, Selection

_PASSES = 5
"""Each checks the whole text once, so the cost stays in step with the facts."""
_TITLE_CHARACTERS, _TITLE_WORDS = 80, 12
_FOREIGN_WORDS = 4


@dataclass(frozen=True)
class Composition:
    text: str
    """The best effort, which may be empty."""
    obstacle: str | None = None
    """Why the text does not meet the brief, in the brief's language."""


def compose(brief: Brief, field: str | None = None) -> Composition:
    """Return the brief's text, or that of one of its fields, made of its facts and of nothing else."""

    def refusal(text: str, reason: str, **values: object) -> Composition:
        return Composition(text, languages.say(brief.language, f"builtin.obstacles.{reason}", **values))

    part, name = parts(brief)[field], languages.quoted(brief.language, field or "")
    language, form = part.language or brief.language, _form(field, part)
    if _is_foreign(brief, language):
        return refusal("", "foreign_field" if part.language else "foreign", name=name)
    facts = gather(brief, language)
    unfit = {fact for fact in facts if MASK in fact.text or occurrences(fact.text, part.must_avoid, language)}
    if form in ("list", "snippet"):
        facts = _flattened(standing_alone(facts, unfit, language), brief, form)
    asked = [part, *([brief] if brief.fields and field == roomiest(brief) else ())]
    mentions = [_wording(mention, part, brief) for one in asked for mention in one.must_include]
    stated = [fact for one in asked for key in one.must_state for fact in facts if _holds(fact, key, brief)]
    for _ in range(_PASSES):
        selection = Selection(facts, unfit, part, language, form)
        chosen = selection.choose(mentions, stated)
        text, places = selection.lay_out(chosen)
        verdict = check_stated(text if field is None else {field: text}, brief)
        errors = [error for error in verdict.errors if error.field == field]
        starts = [error.start for error in errors if error.start is not None]
        refused = {fact for fact in chosen if any(start in places[fact] for start in starts)}
        if refused <= unfit:
            break
        unfit |= refused
    if not errors:
        return Composition(text)
    if part.language and any(error.rule == "language" for error in errors):
        return refusal("", "foreign_field", name=name)
    if part.items and len(selection.facts) < max(part.items[0], 1):
        return refusal(text, "few_points", name=name, low=max(part.items[0], 1), actual=len(selection.facts))
    if not selection.facts or (form == "title" and not text):
        return refusal(text, "nameless" if selection.facts else "nothing")
    reason = "thin" if selection.is_thin else "length" if errors[0].rule == "length" else "refused"
    return refusal(text, reason, finding=errors[0].message)


def _flattened(notes: list[Note], brief: Brief, form: Form) -> list[Note]:
    """Return the points of a list or the sentences of a snippet, the most useful first."""
    if isinstance(brief.facts, dict):
        # The order of keys says nothing, whereas in running text a price belongs to the line above it.
        notes.sort(key=lambda note: (not note.name, note.is_record, note.value is not None))
    if form == "list":
        return [note for note in notes if not note.name]
    for note in notes:
        note.text = with_stop(note.text)
    return notes


def _holds(fact: Note, key: str, brief: Brief) -> bool:
    """Return whether a note gives the fact named `key`."""
    values = [brief.facts_text[start:end] for start, end in values_under(brief, key)]
    labels = [labelled(key, value, brief.language).partition(":")[0] for value in values]
    labelling = fact.text if fact.is_record else fact.text.partition(":")[0]
    is_value = fact.text in values or fact.text.removesuffix(".") in values
    return is_value or any(find_phrase(labelling, label) for label in labels)


def _wording(mention: Mention, part: Field, brief: Brief) -> str:
    """Return the wording of a mention that the facts already have, or else the first that is not forbidden."""
    options = wordings(mention)
    return min(
        options,
        key=lambda one: (
            bool(occurrences(one, part.must_avoid, part.language or brief.language)),
            not find_phrase(brief.facts_text, one),
        ),
    )


def _form(name: str | None, part: Field) -> Form:
    if name is None:
        return "text"
    if part.items:
        return "list"
    limits = (part.characters, _TITLE_CHARACTERS), (part.words, _TITLE_WORDS)
    words = header_text(name).split()
    if words[1:] and words[-1].lower() in languages.CODES:
        words.pop()  # As in "title_en".
    if says("title_field", " ".join(words)) or any(own and own[1] <= longest for own, longest in limits):
        return "title"
    return "snippet" if languages.pattern("prompts", "snippet").search(" ".join(words)) else "text"


def _is_foreign(brief: Brief, language: str) -> bool:
    """Return whether the facts are plainly in another language. Names and a mapping's keys do not count."""
    values = " ".join(str(entry.value) for entry in entries(brief))
    common_words = " ".join(filter(str.islower, values[:5000].split()))
    return languages.detect(common_words, prefer=language, at_least=_FOREIGN_WORDS) != language
