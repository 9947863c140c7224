"""The text makes no commitment that the brief does not."""

from collections.abc import Iterator

from arbitre.checks.facts import FactIndex
from arbitre.checks.messages import cite, located
from arbitre.languages import say
from arbitre.text.claims import Claim, claims_made
from arbitre.text.lexicon import group
from arbitre.text.parser import Document
from arbitre.verdict import Code, Finding, Severity


def findings(document: Document, index: FactIndex, language: str) -> Iterator[Finding]:
    for claim in claims_made(document):
        if not (severity := _severity(claim, index)):
            continue
        denial = index.claims.denied.get(claim.family) if claim.family != "included" else None
        fact = index.fact(denial) if denial else None
        said = cite(fact.quote, language) if fact else ""
        code: Code = "claim.denied" if fact else "claim.invented"
        advice = say(language, f"findings.{code}", fact=said)
        yield located(code, severity, document.text, claim.span, advice, language, fact)


def _severity(claim: Claim, index: FactIndex) -> Severity | None:
    if claim.family == "included":
        return "error" if claim.subject & group("extras") - index.labels else None
    if claim.family not in index.claims.backed:
        # A price estimate binds nobody, whether or not the brief says so.
        is_loose = claim.loose or (claim.family == "no_commitment" and "@estimate" in claim.wide)
        return "warning" if is_loose and claim.family not in index.claims.denied else "error"
    if claim.family != "free":
        return None
    # The brief must give this very thing free: free delivery does not back free returns.
    if services := claim.near & group("services"):
        is_other_word = services <= group("first_contact") and not services & index.labels
        if services & index.free or is_other_word:
            return None
        return "warning" if claim.loose else "error"
    return None if claim.wide & index.free or not claim.near else "warning"
