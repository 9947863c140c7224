"""What the checks say of a text. Every span indexes the string as it was given."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, cast

Rule = Literal[
    "length", "mention", "forbidden", "figure", "reference", "claim", "format", "name", "attribute", "language"
]
Severity = Literal["error", "warning"]
SentenceStatus = Literal["supported", "no_claim", "contradicted", "unsupported", "unread"]
# A code is a rule, a dot and a kind of fault. Stored data holds them, so one is never renamed or given a new meaning.
Code = Literal[
    "length.few_words",
    "length.many_words",
    "length.few_characters",
    "length.many_characters",
    "length.few_items",
    "length.many_items",
    "length.empty",
    "length.unchecked",
    "mention.missing",
    "mention.unstated",
    "forbidden.term",
    "figure.changed",
    "figure.invented",
    "figure.misplaced",
    "figure.rounded",
    "figure.qualifier_added",
    "figure.qualifier_dropped",
    "figure.unsure",
    "reference.changed",
    "reference.invented",
    "claim.denied",
    "claim.invented",
    "claim.unsupported",
    "claim.contradicted",
    "claim.condition_dropped",
    "format.chat",
    "format.markdown",
    "format.placeholder",
    "format.unbalanced",
    "format.script",
    "name.changed",
    "name.unknown",
    "attribute.changed",
    "attribute.added",
    "attribute.reversed",
    "attribute.unsure",
    "language.other",
]


CRITIC_CODES: tuple[Code, ...] = ("claim.unsupported", "claim.contradicted")
"""Only a model finds these, so running the checks again does not."""


def rule_of(code: str) -> Rule:
    return cast(Rule, code.partition(".")[0])


def with_rules(codes: Iterable[str]) -> tuple[str, ...]:
    """Return each code and its rule, once: all that a filter may ask for."""
    return tuple(dict.fromkeys(name for code in codes for name in (rule_of(code), code)))


@dataclass(frozen=True)
class Fact:
    """A place in the brief."""

    quote: str
    start: int | None = None
    """Index in `Brief.facts_text`; None for words of the task or of a mandatory mention."""
    end: int | None = None


@dataclass(frozen=True)
class Finding:
    """One way in which a text departs from its brief. `start` and `end` are positions in the text as given."""

    rule: Rule
    severity: Severity
    message: str
    """What is wrong and what to do about it, in the brief's language."""
    field: str | None = None
    start: int | None = None
    end: int | None = None
    quote: str | None = None
    fact: Fact | None = None
    """The nearest fact of the brief."""
    _: KW_ONLY
    code: Code
    """The kind of fault. Test this, since messages may be reworded."""


@dataclass(frozen=True)
class Evidence:
    """A figure or reference in the text, with the facts that support it."""

    quote: str
    start: int
    end: int
    facts: tuple[Fact, ...]
    formula: str | None = None
    """How the figure follows from the facts, when it is not one of them."""
    field: str | None = None


@dataclass(frozen=True)
class Sentence:
    """A sentence, title, list item or table row, and what the critic said of it."""

    text: str
    """On one line, without markup."""
    start: int
    end: int
    field: str | None = None
    status: SentenceStatus = "unread"
    facts: tuple[Fact, ...] = ()
    """The facts that support or contradict it."""

    def holds(self, placed: Finding | Evidence) -> bool:
        """Return whether a finding or a figure is in this sentence."""
        if placed.start is None or placed.end is None:
            return False
        return placed.field == self.field and placed.start < self.end and self.start < placed.end


@dataclass(frozen=True)
class Verdict:
    """What the checks, and any critic, say of one text."""

    passed: bool = field(init=False)
    """No finding is an error."""
    findings: tuple[Finding, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    """Each is `unread` until a critic has accounted for it."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "passed", not self.errors)

    @property
    def errors(self) -> tuple[Finding, ...]:
        """Return the findings that are errors."""
        return tuple(finding for finding in self.findings if finding.severity == "error")
