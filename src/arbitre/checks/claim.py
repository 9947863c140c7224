"""The text makes no commitment that the brief does not."""

from collections.abc import Iterator

from arbitre.checks.sources import Sources
from arbitre.checks.wording import cite, located
from arbitre.languages import say
from arbitre.reading.claims import Claim, claims_made
from arbitre.reading.lexicon import group
from arbitre.reading.reader import Reading
from arbitre.verdict import Finding


def findings(reading: Reading, sources: Sources, language: str) -> Iterator[Finding]:
    for claim in claims_made(reading):
        if _is_backed(claim, sources):
            continue
        denial = sources.claims.denied.get(claim.family)
        fact = sources.fact(denial) if denial else None
        said = cite(fact.quote, language) if fact else ""
        advice = say(language, f"findings.claim.{'denied' if fact else 'invented'}", fact=said)
        yield located("claim", "error", reading.text, claim.span, advice, language, fact)


def _is_backed(claim: Claim, sources: Sources) -> bool:
    if claim.family not in sources.claims.backed:
        return False
    services = claim.near & group("services")
    if claim.family != "free" or not services:
        return True
    given = sources.free
    return bool(services & given) or (services <= group("first_contact") and not services & sources.labels)
