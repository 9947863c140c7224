"""What each role is sent. Our words go in the system turn; the user's, in tagged sections of the user turn.

What the rows of a batch share comes first, since a provider's cache serves only the start of a prompt.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from arbitre.brief import Brief, Field, parts
from arbitre.brief.facts import MASK
from arbitre.checks import MAX_SENTENCES
from arbitre.serialize import Json, dumps
from arbitre.verdict import Sentence, Verdict
from arbitre.workshop.demands import described, is_multilingual, worded
from arbitre.workshop.drafts import Draft, labelled
from arbitre.workshop.evaluation import rubric
from arbitre.workshop.evaluation import schema as evaluation_schema
from arbitre.workshop.facts import numbered, own_length
from arbitre.workshop.result import Judge

_CRITIC_TOKENS = 600
_FREE_LENGTH_TOKENS = 1024
_TOKENS_A_WORD = 3
_SPARE_TOKENS = 64
_TOKENS_A_POINT = 60
_TOKENS_AROUND_A_POINT = 4
_TOKENS_A_SENTENCE = 30
_USUAL_SENTENCE = 80
"""In characters."""
_MOST_QUESTIONS = 20

_Section = tuple[str, str]
"""A tag and its text."""


@dataclass(frozen=True)
class Request:
    """One request, whole: nothing else reaches the model."""

    system: str
    user: str
    schema: dict[str, Json] | None
    tokens: int
    """A generous size for the reply, thinking aside."""


def for_writer(brief: Brief) -> Request:
    return _to_write(brief, ["writer"], tuple(brief.fields), {})


def for_reviser(
    brief: Brief,
    draft: Draft,
    instructions: Sequence[str],
    rework: Sequence[str],
    doubts: Sequence[str] = (),
    *,
    mend: bool = False,
) -> Request:
    orders = ["reviser", *["doubts"] * bool(doubts), *["mend"] * mend]
    sections = {"draft": labelled(draft), "instructions": _bullets(instructions), "doubts": _bullets(doubts)}
    request = _to_write(brief, orders, rework, sections)
    # A text that exists may be longer than any that a writer would be asked for.
    return replace(request, tokens=max(request.tokens, len(labelled(draft)) // 2))


def for_critic(brief: Brief, draft: Draft, verdict: Verdict, judge: Judge, doubts: Sequence[str] = ()) -> Request:
    system, sections = [worded(brief, "critic", mark=brief.pass_mark)], [("rubric", _rubric(brief))]
    if is_multilingual(brief):
        system.append(worded(brief, "languages.critic"))
    if judge == "critic":
        sections += [*_with_facts(brief), ("draft", labelled(draft))]
        return Request("\n".join([*system, worded(brief, "reply.exit_loop")]), _tagged(sections), None, _CRITIC_TOKENS)
    questions = _bullets([*doubts, *_questions(verdict)][:_MOST_QUESTIONS])
    sections += [*_with_numbered_facts(brief), ("draft", "\n".join(_sentences(verdict.sentences)))]
    sections += [("questions", questions)]
    orders = ["reply.evaluation", *["reply.rework"] * bool(brief.fields), *["questions"] * bool(questions)]
    system += [worded(brief, key) for key in orders]
    schema = evaluation_schema(brief, sentences=len(verdict.sentences))
    tokens = _CRITIC_TOKENS + _TOKENS_A_SENTENCE * len(verdict.sentences)
    return Request("\n".join(system), _tagged(sections), schema, tokens)


def for_any_draft(brief: Brief, characters: int, judge: Judge) -> Request:
    """Return a critic's request as large as that for a draft of this length, to reckon its cost."""
    filler = "x" * min(characters, _USUAL_SENTENCE)
    sentences = (Sentence(filler, 0, 0),) * min(math.ceil(characters / _USUAL_SENTENCE) or 1, MAX_SENTENCES)
    return for_critic(brief, "x" * characters, Verdict(sentences=sentences), judge)


def _sentences(sentences: Sequence[Sentence]) -> Iterator[str]:
    for field, own in groupby(enumerate(sentences, 1), lambda pair: pair[1].field):
        if field:
            yield f"[{field}]"
        yield from (f"S{number}: {sentence.text}" for number, sentence in own)


def _questions(verdict: Verdict) -> Iterator[str]:
    for finding in verdict.findings:
        numbers = (number for number, one in enumerate(verdict.sentences, 1) if one.holds(finding))
        number = next(numbers, None)
        yield f"S{number}? {finding.message}" if number else finding.message


def _to_write(brief: Brief, orders: Sequence[str], names: Sequence[str], own: Mapping[str, str]) -> Request:
    lists = {name for name in names if brief.fields[name].items}
    called_for = {
        "masked": MASK in brief.facts_text,
        "languages.writer": is_multilingual(brief),
        "examples": brief.examples,
        "reply.fields" if names else "reply.text": True,
        "reply.lists": lists,
    }
    keys = [*orders, "faithful", *(key for key, is_needed in called_for.items() if is_needed)]
    sections = [("examples", "\n---\n".join(brief.examples)), ("rubric", _rubric(brief)), *_with_facts(brief)]
    sections += own.items()
    wanted = [part for name, part in parts(brief).items() if name is None or name in names]
    schema: dict[str, Json] | None = None
    if names:
        sections.append(("keys", dumps(names)))
        # The checks count the points: a schema that did would force a model to pad its list.
        text: Json = {"type": "string"}
        shapes: Json = {name: {"type": "array", "items": text} if name in lists else text for name in names}
        schema = {"type": "object", "properties": shapes, "required": [*names]}
    language = worded(brief, "languages.several" if is_multilingual(brief) else "languages.own")
    system = "\n".join(worded(brief, key, mark=brief.pass_mark, language=language) for key in keys)
    return Request(system, _tagged(sections), schema, sum(map(_tokens, wanted)))


def _with_facts(brief: Brief) -> list[_Section]:
    """Return the brief, after the facts that a batch's rows share and before the row's own."""
    text, own = brief.facts_text, own_length(brief)
    return [("facts", text[own:].lstrip("\n")), ("brief", described(brief)), ("facts", text[:own])]


def _with_numbered_facts(brief: Brief) -> list[_Section]:
    facts, own = numbered(brief), own_length(brief)
    lines = [f"F{number}: {fact.line}" for number, fact in enumerate(facts, 1)]
    shared = sum(fact.span[0] >= own for fact in facts)
    return [("facts", "\n".join(lines[:shared])), ("brief", described(brief)), ("facts", "\n".join(lines[shared:]))]


def _rubric(brief: Brief) -> str:
    return _bullets([f"{name}: {wording}" for name, wording in rubric(brief).items()])


def _tokens(part: Field) -> int:
    sizes = [part.words and part.words[1] * _TOKENS_A_WORD, part.characters and part.characters[1] // 2 + 1]
    points = min(part.items[1], MAX_SENTENCES) if part.items else 0
    free = max(_FREE_LENGTH_TOKENS, points * _TOKENS_A_POINT)
    return min((size for size in sizes if size), default=free) + points * _TOKENS_AROUND_A_POINT + _SPARE_TOKENS


def _bullets(lines: Sequence[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


def _tagged(sections: Sequence[_Section]) -> str:
    """Text is never escaped. When it holds one of our closing tags, the tags change instead."""
    sections = [(name, text) for name, text in sections if text]
    whole = "\n".join(text for _, text in sections).lower()
    suffix, attempt = "", 1
    while any(f"</{name}{suffix}>" in whole for name, _ in sections):
        attempt = attempt * 31 + len(whole)
        suffix = f"-{attempt}"
    return "\n".join(f"<{name}{suffix}>\n{text}\n</{name}{suffix}>" for name, text in sections)
