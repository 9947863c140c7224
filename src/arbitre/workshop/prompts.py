"""What each role is sent. Our words go in the system turn; the user's, in tagged sections of the user turn.

What the rows of a batch share comes first, since a provider's cache serves only the start of a prompt.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from arbitre import languages
from arbitre.brief import Brief, Field, parts
from arbitre.brief.facts import MASK
from arbitre.checks import MAX_SENTENCES
from arbitre.checks.language import name_of
from arbitre.languages import quoted, say
from arbitre.serialize import Json, dumps
from arbitre.text.headers import header_text
from arbitre.verdict import Sentence, Verdict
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
_FORMS = ("title", "points", "keywords", "snippet", "alt", "summary")
"""The first that a field's name matches wins, so "meta title" is a title."""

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
    system, sections = [_say(brief, "critic", mark=brief.pass_mark)], [("rubric", _rubric(brief))]
    if _is_multilingual(brief):
        system.append(_say(brief, "languages.critic"))
    if judge == "critic":
        sections += [*_with_facts(brief), ("draft", labelled(draft))]
        return Request("\n".join([*system, _say(brief, "reply.exit_loop")]), _tagged(sections), None, _CRITIC_TOKENS)
    questions = _bullets([*doubts, *_questions(verdict)][:_MOST_QUESTIONS])
    sections += [*_with_numbered_facts(brief), ("draft", "\n".join(_sentences(verdict.sentences)))]
    sections += [("questions", questions)]
    orders = ["reply.evaluation", *["reply.rework"] * bool(brief.fields), *["questions"] * bool(questions)]
    system += [_say(brief, key) for key in orders]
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
        "languages.writer": _is_multilingual(brief),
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
    language = _say(brief, "languages.several" if _is_multilingual(brief) else "languages.own")
    system = "\n".join(_say(brief, key, mark=brief.pass_mark, language=language) for key in keys)
    return Request(system, _tagged(sections), schema, sum(map(_tokens, wanted)))


def _with_facts(brief: Brief) -> list[_Section]:
    """Return the brief, after the facts that a batch's rows share and before the row's own."""
    text, own = brief.facts_text, own_length(brief)
    return [("facts", text[own:].lstrip("\n")), ("brief", _brief(brief)), ("facts", text[:own])]


def _with_numbered_facts(brief: Brief) -> list[_Section]:
    facts, own = numbered(brief), own_length(brief)
    lines = [f"F{number}: {fact.line}" for number, fact in enumerate(facts, 1)]
    shared = sum(fact.span[0] >= own for fact in facts)
    return [("facts", "\n".join(lines[:shared])), ("brief", _brief(brief)), ("facts", "\n".join(lines[shared:]))]


def _is_multilingual(brief: Brief) -> bool:
    return any(field.language not in (None, brief.language) for field in brief.fields.values())


def _rubric(brief: Brief) -> str:
    return _bullets([f"{name}: {wording}" for name, wording in rubric(brief).items()])


def _brief(brief: Brief) -> str:
    lines = [_say(brief, "brief.voice", text=brief.voice)] if brief.voice else []
    if brief.allow:
        lines.append(_say(brief, "brief.allow", text=_listed(brief, brief.allow)))
    if brief.fields:
        own = Field(task=brief.task, must_include=brief.must_include, must_state=brief.must_state)
        lines += _demands(brief, own)
        for name, part in parts(brief).items():
            lines += [f"[{name}]", *(f"  {line}" for line in (*_kind(brief, name or "", part), *_demands(brief, part)))]
    else:
        lines += _demands(brief, parts(brief)[None])
    if brief.replaced:
        lines.append(_say(brief, "brief.replaced", text=_listed(brief, brief.replaced)))
    return "\n".join(lines)


def _kind(brief: Brief, name: str, part: Field) -> Iterator[str]:
    """Yield a field's language, if the brief has several, and its form."""
    if _is_multilingual(brief):
        yield _say(brief, "brief.language", text=name_of(part.language or brief.language, brief.language))
    if not part.items:
        yield from _form(brief, name)
        return
    low, high = part.items
    yield _say(brief, "brief.exact_items" if low == high else "brief.items", low=max(low, 1), high=high)
    if part.words or part.characters:
        yield _say(brief, "brief.whole_list")


def _form(brief: Brief, name: str) -> list[str]:
    """Return what a field of that name usually is, if its name tells."""
    words = header_text(name)
    return [_say(brief, f"forms.{form}") for form in _FORMS if languages.pattern("prompts", form).search(words)][:1]


def _demands(brief: Brief, part: Field) -> Iterator[str]:
    if part.task:
        yield _say(brief, "brief.task", text=part.task)
    for unit, limits in (("words", part.words), ("characters", part.characters)):
        if limits:
            # Models count badly, so they are given the middle to aim at; under a bare maximum, most of it.
            low, high = limits
            aim = (low + high) // 2 if low > 1 else max(high * 4 // 5, 1)
            yield _say(brief, f"brief.{unit}" if low > 1 else f"brief.most_{unit}", low=low, high=high, aim=aim)
    if part.format:
        yield _say(brief, f"brief.{part.format}")
    phrases = [mention for mention in part.must_include if isinstance(mention, str)]
    mentions = [("must_include", phrases), *(("one_of", one) for one in part.must_include if not isinstance(one, str))]
    for key, terms in (("must_avoid", part.must_avoid), ("must_state", part.must_state), *mentions):
        if terms:
            yield _say(brief, f"brief.{key}", text=_listed(brief, terms))


def _listed(brief: Brief, terms: Sequence[str]) -> str:
    return ", ".join(quoted(brief.language, term) for term in terms)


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


def _say(brief: Brief, key: str, **values: object) -> str:
    return say(brief.language, f"prompts.{key}", **values)
