"""The text makes no commitment that the brief does not."""

from collections.abc import Iterator

from arbitre.checks.facts import FactIndex
from arbitre.checks.messages import cite, located
from arbitre.languages import say
from arbitre.text.claims import Claim, claims_made
from arbitre.text.lexicon import group
from arbitre.text.parser import Document
from arbitre.verdict import Code, Finding, Severity


def findings(reading: Document, sources: FactIndex, language: str) -> Iterator[Finding]:
    for claim in claims_made(reading):
        if not (severity := _severity(claim, sources)):
            continue
        denial = sources.claims.denied.get(claim.family) if claim.family != "included" else None
        fact = sources.fact(denial) if denial else None
        said = cite(fact.quote, language) if fact else ""
        code: Code = "claim.denied" if fact else "claim.invented"
        advice = say(language, f"findings.{code}", fact=said)
        yield located(code, severity, reading.text, claim.span, advice, language, fact)


def _severity(claim: Claim, sources: FactIndex) -> Severity | None:
    if claim.family == "included":
        return "error" if claim.subject & group("extras") - sources.labels else None
    if claim.family not in sources.claims.backed:
        # A quote binds nobody, whether or not the brief says so.
        is_loose = claim.loose or (claim.family == "no_commitment" and "@estimate" in claim.wide)
        return "warning" if is_loose and claim.family not in sources.claims.denied else "error"
    if claim.family != "free":
        return None
    # One thing given free does not make another so.
    if services := claim.near & group("services"):
        is_other_word = services <= group("first_contact") and not services & sources.labels
        if services & sources.free or is_other_word:
            return None
        return "warning" if claim.loose else "error"
    return None if claim.wide & sources.free or not claim.near else "warning"
