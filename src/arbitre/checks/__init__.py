"""The rules, one a file, and `check`, which gathers them into a verdict."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import localcontext

from arbitre.brief import Brief, Field, parts
from arbitre.checks import claim, figure, forbidden, format, length, mention, reference
from arbitre.checks.facts import index_of
from arbitre.errors import UsageError, suggest
from arbitre.languages import detect, quoted, say
from arbitre.text.lexicon import lexicon
from arbitre.text.numbers import tokenize
from arbitre.text.parser import parse
from arbitre.text.types import EXACT
from arbitre.verdict import Evidence, Finding, Verdict

VERSION = 2
"""Raise this whenever a verdict can change: an audit recomputes only the verdicts made under its own version."""

MAX_CHARACTERS = 200_000
MAX_FIGURES = 5_000
"""Both limits count all the fields of a text together. Each figure costs about a millisecond."""


def check(text: str | Mapping[str, str], brief: Brief) -> Verdict:
    """Return the verdict on a text. With a brief that has fields, `text` maps each field's name to its text."""
    return _verdict(text, brief, derive=True)


def check_stated(text: str | Mapping[str, str], brief: Brief) -> Verdict:
    """Return the verdict as `check` does, but refuse a figure that only follows from the brief by arithmetic."""
    return _verdict(text, brief, derive=False)


def _verdict(text: str | Mapping[str, str], brief: Brief, *, derive: bool) -> Verdict:
    texts = _texts(text, brief)
    findings: list[Finding] = []
    evidence: list[Evidence] = []
    for name, part in parts(brief).items():
        if not any(map(str.isalnum, texts.get(name, ""))):
            findings.append(_missing_text(name, name in texts, brief.language))
            continue
        with localcontext(EXACT):
            outcomes = sorted(_outcomes(texts[name], part, brief, derive), key=lambda one: one.start or 0)
        for outcome in outcomes:
            if isinstance(outcome, Evidence):
                evidence.append(replace(outcome, field=name) if name else outcome)
            else:
                findings.extend(_with_severity(replace(outcome, field=name), brief))
    if brief.fields:
        for finding in mention.findings(texts.values(), brief.must_include, brief.language):
            findings.extend(_with_severity(finding, brief))
    return Verdict(tuple(findings), tuple(evidence))


def _outcomes(text: str, part: Field, brief: Brief, derive: bool) -> Iterator[Finding | Evidence]:
    index = index_of(brief)
    document = parse(text, lexicon(_language_of(text, brief)))
    yield from length.findings(text, part, brief.language)
    yield from mention.findings([text], part.must_include, brief.language)
    yield from forbidden.findings(text, part.must_avoid, brief.language)
    yield from format.findings(text, part.format == "markdown", index.document.text, brief.language)
    outcomes = list(figure.judge(document, index, brief.language, derive=derive))
    outcomes += reference.judge(document, index, brief.language)
    outcomes += claim.findings(document, index, brief.language)
    # A brief is parsed more freely than a text, so a text that copies the facts could otherwise be refused.
    is_the_facts = text.strip() == brief.facts_text.strip()
    yield from (one for one in outcomes if isinstance(one, Evidence) or not is_the_facts)


def _language_of(text: str, brief: Brief) -> str:
    """Return the brief's language, unless the text is plainly in another: a brief's is often only that of its facts."""
    return detect(text[:600], prefer=brief.language, at_least=2)


def _with_severity(finding: Finding, brief: Brief) -> list[Finding]:
    """Return the finding at the severity that the brief sets for its rule, or nothing if the rule is off."""
    level = brief.severity.get(finding.rule)
    return [] if level == "off" else [replace(finding, severity="warning") if level == "warning" else finding]


def _missing_text(name: str | None, given: bool, language: str) -> Finding:
    """Return the finding for an empty or missing text, which is an error whatever the brief's severities."""
    key = "empty" if given else "missing_field"
    message = say(language, f"findings.length.{key}", name=quoted(language, name or ""))
    return Finding("length", "error", message, field=name, code="length.empty")


def _texts(text: object, brief: object) -> dict[str | None, str]:
    if not isinstance(brief, Brief):
        raise UsageError(f"brief: expected a Brief, got {type(brief).__name__}. Use Brief(facts=...) or Brief.load.")
    if brief.fields:
        texts = _fields(text, brief)
    elif isinstance(text, str):
        texts = {None: text}
    else:
        raise UsageError(f"text: expected a string, as the brief has no fields, got {type(text).__name__}.")
    if limit := excess("\n".join(texts.values()), brief):
        raise UsageError(f"text: {limit}. Check it in parts.")
    return texts


def excess(text: str, brief: Brief) -> str | None:
    """Return the size limit that `text` is past, in words, or None."""
    if len(text) > MAX_CHARACTERS:
        return f"longer than {MAX_CHARACTERS:,} characters"
    tokens = tokenize(text, lexicon(_language_of(text, brief))) if len(text) > 2 * MAX_FIGURES else ()
    return f"more than {MAX_FIGURES:,} figures" if sum(bool(one.number) for one in tokens) > MAX_FIGURES else None


def _fields(text: object, brief: Brief) -> dict[str | None, str]:
    if not isinstance(text, Mapping):
        names = ", ".join(brief.fields)
        raise UsageError(f"text: the brief has fields ({names}). Give a mapping from each name to its text.")
    for name, value in text.items():
        if name not in brief.fields:
            raise UsageError(f"text: the brief has no field {str(name)[:60]!r}. {suggest(name, brief.fields)}")
        if value is not None and not isinstance(value, str):
            raise UsageError(f"text: the field {name!r} must be a string, got {type(value).__name__}.")
    return {name: value for name, value in text.items() if value is not None}
