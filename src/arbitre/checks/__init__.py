"""The rules, one a file, and `check`, which gathers them into a verdict."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from decimal import localcontext

from arbitre.brief import Brief, Field, parts
from arbitre.checks import attribute, claim, figure, forbidden, format, length, mention, name, points, reference
from arbitre.checks import language as tongue
from arbitre.checks.facts import index_of
from arbitre.checks.text import Text
from arbitre.errors import UsageError, suggest
from arbitre.languages import quoted, say
from arbitre.languages.messages import located, message
from arbitre.text.lexicon import lexicon
from arbitre.text.normalize import Span, overlap
from arbitre.text.numbers import tokenize
from arbitre.text.types import EXACT
from arbitre.verdict import Evidence, Finding, Sentence, Verdict

VERSION = 6
"""Raise this whenever a verdict can change: an audit recomputes only the verdicts made under its own version."""

MAX_CHARACTERS = 200_000
MAX_FIGURES = 5_000
"""Both limits count all the fields of a text together. Each figure costs about a millisecond."""
MAX_SENTENCES = 100
"""A critic's schema names each one, and providers bound its size."""

Given = str | Mapping[str, str | Sequence[str]]
"""A text, or the text of each field. That of a list may be its points, and spans then index them one a line."""


class TextError(UsageError):
    """A text cannot be checked as it is given. Whoever knows its file can put that name before `problem`."""

    def __init__(self, problem: str) -> None:
        super().__init__(problem)
        self.problem = problem

    def __str__(self) -> str:
        return located("text", self.problem)


def check(text: Given, brief: Brief) -> Verdict:
    """Check a text against a `Brief`, with no model. With fields, `text` maps each field's name to its text."""
    return _verdict(text, brief, derive=True)


def check_parsed(text: Given, brief: Brief, parsed: Mapping[str | None, Text]) -> Verdict:
    """Return the verdict as `check` does, without parsing again the fields that are in `parsed`."""
    return _verdict(text, brief, derive=True, parsed=parsed)


def check_stated(text: Given, brief: Brief) -> Verdict:
    """Return the verdict as `check` does, but refuse a figure that only follows from the brief by arithmetic."""
    return _verdict(text, brief, derive=False)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Hold off the cycle collector. It would walk the tokens again and again, for a quarter of a long text's time."""
    if not gc.isenabled():
        yield  # The program, or a check in another thread, has paused it and will resume it.
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_collector_paused()
def _verdict(text: Given, brief: Brief, *, derive: bool, parsed: Mapping[str | None, Text] | None = None) -> Verdict:
    texts = texts_of(text, brief)
    findings: list[Finding] = []
    evidence: list[Evidence] = []
    sentences: list[Sentence] = []
    read: list[Text] = []
    with localcontext(EXACT):
        for field, part in parts(brief).items():
            one = (parsed or {}).get(field) or Text.of(texts.get(field, ""), brief, field)
            if not any(map(str.isalnum, one.document.text)):
                findings.append(_missing_text(field, field in texts, brief.language))
                continue
            read.append(one)
            sentences += one.sentences(field, (MAX_SENTENCES - len(sentences)) - max(len(texts) - len(read), 0))
            for outcome in sorted(_outcomes(one, part, brief, derive), key=lambda outcome: outcome.start or 0):
                placed = replace(outcome, field=field) if field else outcome
                if isinstance(placed, Evidence):
                    evidence.append(placed)
                else:
                    findings.extend(_with_severity(placed, brief))
        if brief.fields:
            for finding in mention.findings(read, evidence, brief, brief):
                findings.extend(_with_severity(finding, brief))
    return Verdict(tuple(findings), tuple(evidence), tuple(sentences))


def _outcomes(text: Text, part: Field, brief: Brief, derive: bool) -> Iterator[Finding | Evidence]:
    index, document, language = index_of(brief), text.document, brief.language
    stated = list(figure.judge(document, index, language, derive=derive))
    stated += reference.judge(document, index, language)
    stated += claim.findings(document, index, language)
    for rule in (attribute.findings, name.findings):
        # One fault is told once, by the first rule that sees it.
        taken = [_span(one) for one in stated if isinstance(one, Finding) and one.severity == "error"]
        stated += [one for one in rule(document, index, brief) if not any(overlap(_span(one), span) for span in taken)]
    own = part.language or language
    allowed = [span for words in brief.allow for span, _ in forbidden.occurrences(document.text, [words], own)]
    # A brief is parsed more freely than a text, so a text that copies the facts could otherwise be refused.
    is_the_facts = text.source.strip() == brief.facts_text.strip()
    evidence = [one for one in stated if isinstance(one, Evidence)]
    faults = [one for one in stated if isinstance(one, Finding) and not is_the_facts and not _starts_in(one, allowed)]

    yield from length.findings(text, part, language)
    yield from mention.findings([text], evidence, part, brief)
    yield from forbidden.findings(text, part, language)
    yield from format.findings(text, part.format, index.document.text, language)
    yield from tongue.findings(document, part, brief)
    yield from map(text.in_source, evidence)
    yield from map(text.in_source, faults)


def _span(finding: Finding) -> Span:
    return finding.start or 0, finding.end or 0


def _starts_in(finding: Finding, spans: list[Span]) -> bool:
    return any(start <= _span(finding)[0] < end for start, end in spans)


def _with_severity(finding: Finding, brief: Brief) -> list[Finding]:
    """Return the finding at the severity that the brief sets for its rule, or nothing if the rule is off."""
    level = brief.severity.get(finding.rule)
    return [] if level == "off" else [replace(finding, severity="warning") if level == "warning" else finding]


def _missing_text(field: str | None, given: bool, language: str) -> Finding:
    """Return the finding for an empty or missing text, which is an error whatever the brief's severities."""
    key = "empty" if given else "missing_field"
    message = say(language, f"findings.length.{key}", name=quoted(language, field or ""))
    return Finding("length", "error", message, field=field, code="length.empty")


def texts_of(text: object, brief: object) -> dict[str | None, str]:
    """Return the text of each field, or the one text under None. This raises if it has another shape or is too long."""
    if not isinstance(brief, Brief):
        raise UsageError(message("checks.not_brief", kind=type(brief).__name__))
    if brief.fields:
        texts = _fields(text, brief)
    elif isinstance(text, str):
        texts = {None: text}
    else:
        raise TextError(message("checks.not_string", kind=type(text).__name__))
    if limit := excess("\n".join(texts.values()), brief):
        raise TextError(message("checks.in_parts", limit=limit))
    return texts


def excess(text: str, brief: Brief) -> str | None:
    """Return the size limit that `text` is past, in words, or None."""
    if len(text) > MAX_CHARACTERS:
        return message("checks.many_characters", limit=MAX_CHARACTERS)
    tokens = tokenize(text, lexicon(brief.language)) if len(text) > 2 * MAX_FIGURES else ()
    return (
        message("checks.many_figures", limit=MAX_FIGURES)
        if sum(bool(one.number) for one in tokens) > MAX_FIGURES
        else None
    )


def _fields(text: object, brief: Brief) -> dict[str | None, str]:
    if not isinstance(text, Mapping):
        names = ", ".join(brief.fields)
        raise TextError(message("checks.has_fields", names=names))
    for key in text:
        if key not in brief.fields:
            raise TextError(message("checks.unknown_field", key=str(key)[:60], hint=suggest(key, brief.fields)))
    return {key: _field_text(key, value, brief.fields[key]) for key, value in text.items() if value is not None}


def _field_text(key: str, value: object, field: Field) -> str:
    if isinstance(value, str):
        return value
    if not isinstance(value, list | tuple):
        raise TextError(message("checks.field_not_string", key=key, kind=type(value).__name__))
    if not field.items:
        raise TextError(message("checks.field_not_list", key=key))
    for number, point in enumerate(value, 1):
        if not isinstance(point, str):
            raise TextError(message("checks.point_not_string", number=number, key=key, kind=type(point).__name__))
    return points.from_list(value)
