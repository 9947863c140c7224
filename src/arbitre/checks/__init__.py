"""The rules, one a file, and `check`, which gathers them into a verdict."""

from collections.abc import Mapping

from arbitre.brief import Brief, parts
from arbitre.checks import length
from arbitre.verdict import Verdict

VERSION = 1
"""Raise this whenever a verdict can change: an audit recomputes only the verdicts made under its own version."""


def check(text: str | Mapping[str, str], brief: Brief) -> Verdict:
    """Hold a text against its brief. With a brief that has fields, `text` maps each field's name to its text."""
    texts: Mapping[str | None, str] = {None: text} if isinstance(text, str) else dict(text.items())
    return Verdict(
        tuple(
            finding
            for name, part in parts(brief).items()
            for finding in length.findings(texts[name], part, brief.language)
        )
    )
