"""From a brief to a text: word the facts, keep those that fit, and reword what the checks refuse."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from arbitre.brief import Brief, Field, parts
from arbitre.checks import check_stated
from arbitre.checks.forbidden import occurrences
from arbitre.languages import quoted, say
from arbitre.verdict import Finding
from arbitre.workshop.builtin.clauses import Clause
from arbitre.workshop.builtin.fitting import USUAL_WORDS, Size, fit
from arbitre.workshop.builtin.material import Material, foreign_language, gather
from arbitre.workshop.builtin.sentences import Sentence, sentences
from arbitre.workshop.builtin.shorthand import cleaned, holds, plain
from arbitre.workshop.builtin.titles import is_pronoun, is_title, title
from arbitre.workshop.builtin.wording import Phraser

PASSES = 12
"""Each pass checks the whole text once, so the cost stays in step with the facts."""
SPARE = 5
"""How many times the text's length is worded, to have a choice."""


@dataclass(frozen=True)
class Composition:
    """What the composer made of a brief."""

    text: str
    """Its best effort, possibly empty."""
    obstacle: str | None = None
    """Why it cannot meet the brief, in the brief's language."""


def compose(brief: Brief, field: str | None = None) -> Composition:
    """Write the brief's text, or that of one of its fields, from the facts alone."""
    if foreign := foreign_language(brief):
        return Composition("", _message(brief, f"foreign.{foreign}"))
    part = parts(brief)[field]
    mentions = _mentions(brief, field)
    material = gather(brief, tuple(dict.fromkeys((*mentions, *brief.must_include))))
    text, available = "", Size()
    words = material.phraser.words
    if is_title(field, part, words):
        text = title(material, mentions, part, lambda text: not _faults(text, brief, field))
        available = Size().plus([text])
    if not text or available.falls_short(part):
        is_nameless = field is not None and not text and is_title(field, part, words)
        text, available = _prose(material, mentions, brief, field)
        if is_nameless and is_pronoun(text.partition(" ")[0], words):
            return Composition("", _message(brief, "nameless"))
    return Composition(text, _obstacle(text, available, mentions, brief, field))


def _mentions(brief: Brief, field: str | None) -> tuple[str, ...]:
    """The brief's own mentions go to the field with the most room."""
    every = parts(brief)
    roomiest = max(every, key=lambda name: _room(every[name]))
    shared = brief.must_include if field == roomiest else ()
    return tuple(dict.fromkeys((*every[field].must_include, *shared)))


def _room(part: Field) -> int:
    """In words, at about six characters each."""
    limits = ((part.words, 1), (part.characters, 6))
    return min((own[1] // per_word for own, per_word in limits if own), default=USUAL_WORDS)


def _prose(material: Material, mentions: Sequence[str], brief: Brief, field: str | None) -> tuple[str, Size]:
    """The text, and the size of all that could be said."""
    part = parts(brief)[field]
    phraser = material.phraser

    def allowed(clause: Clause) -> tuple[str, ...]:
        return tuple(each for each in clause.wordings if _is_allowed(each, part, phraser))

    worded = material.clauses(enough=SPARE * max(_room(part), USUAL_WORDS))
    clauses = _surviving((replace(clause, wordings=allowed(clause)) for clause in worded), phraser)
    for _ in range(PASSES):
        chosen, available = _draft(clauses, mentions, part, phraser)
        text = " ".join(sentence.text for sentence in chosen)
        refused = _refused(chosen, _faults(text, brief, field))
        if refused.isdisjoint(clauses):
            break
        reworded = (replace(each, wordings=each.wordings[1:]) if each in refused else each for each in clauses)
        clauses = _surviving(reworded, phraser)
    return text, available


def _surviving(clauses: Iterable[Clause], phraser: Phraser) -> list[Clause]:
    """A sentence that is left out takes with it those whose "it" would now point elsewhere."""
    kept: list[Clause] = []
    orphaned = False
    for clause in clauses:
        leans = bool(clause.wordings) and phraser.words.opens("anaphor", clause.wordings[0])
        if clause.wordings and not (orphaned and leans):
            kept.append(clause)
        orphaned = clause.topic == "prose" and (not clause.wordings or (orphaned and leans))
    return kept


def _draft(
    clauses: Sequence[Clause], mentions: Sequence[str], part: Field, phraser: Phraser
) -> tuple[list[Sentence], Size]:
    """Flowing sentences if they fit; else separate ones; else with the mentions out of their long sentences."""
    available = Size()
    for flowing, apart in ((True, False), (False, False), (False, True)):
        kept = [each for each in clauses if not (apart and any(holds(each.wordings[0], one) for one in mentions))]
        every = sentences(_with_mentions(kept, mentions, part, phraser), phraser, flowing=flowing)
        whole = Size().plus(sentence.text for sentence in every)
        available = max(available, whole, key=lambda size: size.words)
        chosen = fit(every, mentions, part)
        size = Size().plus(sentence.text for sentence in chosen)
        if not size.exceeds(part) and (not flowing or (chosen and not size.falls_short(part))):
            break
    return chosen, available


def _with_mentions(clauses: Sequence[Clause], mentions: Sequence[str], part: Field, phraser: Phraser) -> list[Clause]:
    """A mention that no fact holds gets a sentence of its own: a name first, anything else last."""
    result = list(clauses)
    for number, mention in enumerate(map(cleaned, mentions), 1):
        if any(holds(f"{clause.owner} {clause.wordings[0]}.", mention) for clause in result):
            continue
        for wording in phraser.mention(mention.removesuffix(".")):
            if holds(f"{wording.text}.", mention) and _is_allowed(wording.text, part, phraser):
                is_first = wording.topic == "name" and not (result and result[0].topic == "name")
                result.insert(0 if is_first else len(result), Clause((wording.text,), wording.topic, -number))
                break
    return result


def _is_allowed(wording: str, part: Field, phraser: Phraser) -> bool:
    return not occurrences(wording, part.must_avoid, phraser.words.code)


def _errors(text: str, brief: Brief, field: str | None) -> Iterator[Finding]:
    texts = text if field is None else dict.fromkeys(brief.fields, "") | {field: text}
    return (finding for finding in check_stated(texts, brief).errors if finding.field == field)


def _faults(text: str, brief: Brief, field: str | None) -> list[Finding]:
    """The errors that lie at some place of the text."""
    placed = (finding for finding in _errors(text, brief, field) if finding.start is not None)
    return [finding for finding in placed if finding.rule not in ("length", "mention")]


def _refused(chosen: Sequence[Sentence], faults: Sequence[Finding]) -> set[Clause]:
    refused: set[Clause] = set()
    at = {finding.start: finding.quote or "" for finding in faults}
    start = 0
    for sentence in chosen:
        end = start + len(sentence.text) + 1
        for quote in (at[index] for index in range(start, end) if index in at):
            holders = [clause for clause in sentence.clauses if plain(quote) in plain(clause.wordings[0])]
            refused.update(holders or sentence.clauses)
        start = end
    return refused


def _obstacle(text: str, available: Size, mentions: Sequence[str], brief: Brief, field: str | None) -> str | None:
    part = parts(brief)[field]
    size = Size().plus([text])
    if part.words and available.words < part.words[0]:
        return _message(brief, "thin_words", count=available.words, low=part.words[0])
    if part.characters and max(available.characters, 0) < part.characters[0]:
        return _message(brief, "thin_characters", count=max(available.characters, 0), low=part.characters[0])
    if not available.words:
        return _message(brief, "nothing")
    if size.exceeds(part) and (part.words or part.characters):
        return _message(brief, "crowded", mentions=", ".join(quoted(brief.language, each) for each in mentions))
    if not text or size.falls_short(part):
        return _message(brief, "narrow")
    if error := next(_errors(text, brief, field), None):
        return _message(brief, "refused", finding=error.message)
    return None


def _message(brief: Brief, key: str, **values: object) -> str:
    return say(brief.language, f"builtin/messages.obstacles.{key}", **values)
