"""What a brief asks of a text, in the words that a model is given."""

from collections.abc import Iterator, Sequence

from arbitre import languages
from arbitre.brief import Brief, Field, parts
from arbitre.checks.language import name_of
from arbitre.languages import quoted, say
from arbitre.text.headers import header_text

_FORMS = ("title", "points", "keywords", "snippet", "alt", "summary")
"""The first that a field's name matches wins, so "meta title" is a title."""


def is_multilingual(brief: Brief) -> bool:
    return any(field.language not in (None, brief.language) for field in brief.fields.values())


def described(brief: Brief) -> str:
    """Return one demand a line. Mentions come late, since they differ from one row of a batch to the next."""
    lines = [worded(brief, "brief.voice", text=brief.voice)] if brief.voice else []
    if brief.allow:
        lines.append(worded(brief, "brief.allow", text=_listed(brief, brief.allow)))
    if brief.fields:
        own = Field(task=brief.task, must_include=brief.must_include, must_state=brief.must_state)
        lines += _demands(brief, own)
        for name, part in parts(brief).items():
            lines += [f"[{name}]", *(f"  {line}" for line in (*_kind(brief, name or "", part), *_demands(brief, part)))]
    else:
        lines += _demands(brief, parts(brief)[None])
    if brief.replaced:
        lines.append(worded(brief, "brief.replaced", text=_listed(brief, brief.replaced)))
    return "\n".join(lines)


def _kind(brief: Brief, name: str, part: Field) -> Iterator[str]:
    """Yield a field's language, if the brief has several, and its form."""
    if is_multilingual(brief):
        yield worded(brief, "brief.language", text=name_of(part.language or brief.language, brief.language))
    if not part.items:
        yield from _form(brief, name)
        return
    low, high = part.items
    yield worded(brief, "brief.exact_items" if low == high else "brief.items", low=max(low, 1), high=high)
    if part.words or part.characters:
        yield worded(brief, "brief.whole_list")


def _form(brief: Brief, name: str) -> list[str]:
    """Return what a field of that name usually is, if its name tells."""
    words = header_text(name)
    return [worded(brief, f"forms.{form}") for form in _FORMS if languages.pattern("prompts", form).search(words)][:1]


def _demands(brief: Brief, part: Field) -> Iterator[str]:
    if part.task:
        yield worded(brief, "brief.task", text=part.task)
    for unit, limits in (("words", part.words), ("characters", part.characters)):
        if limits:
            # Models count badly, so they are given the middle to aim at; under a bare maximum, most of it.
            low, high = limits
            aim = (low + high) // 2 if low > 1 else max(high * 4 // 5, 1)
            yield worded(brief, f"brief.{unit}" if low > 1 else f"brief.most_{unit}", low=low, high=high, aim=aim)
    if part.format:
        yield worded(brief, f"brief.{part.format}")
    phrases = [mention for mention in part.must_include if isinstance(mention, str)]
    mentions = [("must_include", phrases), *(("one_of", one) for one in part.must_include if not isinstance(one, str))]
    for key, terms in (("must_avoid", part.must_avoid), ("must_state", part.must_state), *mentions):
        if terms:
            yield worded(brief, f"brief.{key}", text=_listed(brief, terms))


def _listed(brief: Brief, terms: Sequence[str]) -> str:
    return ", ".join(quoted(brief.language, term) for term in terms)


def worded(brief: Brief, key: str, **values: object) -> str:
    return say(brief.language, f"prompts.{key}", **values)
