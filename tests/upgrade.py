"""Checks that a test chooses, so that no test of an upgrade rests on a weakness of the real ones."""

from arbitre import checks
from arbitre.brief import parts
from arbitre.verdict import Finding, Verdict, rule_of


def fault(words, code="claim.invented", severity="error"):
    return words, code, severity


def use_checks(monkeypatch, *faults, upgrade=True):
    """Make the checks find exactly those words, under a new version. Return the list of the texts that they see."""
    seen = []

    def check(draft, brief):
        seen.append(draft)
        texts = {name: draft[name] if name else draft for name in parts(brief)}
        found = [
            Finding(rule_of(code), level, f"no {words}", name, at, at + len(words), words, code=code)
            for words, code, level in (fault(one) if isinstance(one, str) else one for one in faults)
            for name, text in texts.items()
            if (at := text.find(words)) >= 0
        ]
        return Verdict(tuple(found))

    monkeypatch.setattr(checks, "VERSION", checks.VERSION + upgrade)
    # `checks` comes last: a module that is first imported here would otherwise keep the stand-in for good.
    for module in ("workshop.decision", "review.state", "checks"):
        monkeypatch.setattr(f"arbitre.{module}.check", check)
    return seen
