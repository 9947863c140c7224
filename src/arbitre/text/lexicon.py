"""A language's data, made ready for the grammar. No other module of the reader knows a word of any language."""

from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

from arbitre import languages
from arbitre.text.normalize import bare
from arbitre.text.patterns import Patterns
from arbitre.text.phrase_table import Openers, PhraseTable, expand
from arbitre.text.tokens import Tokens
from arbitre.text.types import EXACT, PERCENT, Amount, Bound, Firmness, Unit

T = TypeVar("T")

COMMON = "common"
"""The folder of what all languages share: symbols, the size of units, dates in digits."""


class Named(NamedTuple):
    """An amount that has a name: "fortnight", "half price"."""

    amounts: tuple[Amount, ...]
    firmness: Firmness
    noun: str | None


class Lexicon:
    """The words of one language, then those of `others` where they do not clash."""

    def __init__(self, language: str, others: tuple[str, ...] = ()) -> None:
        self.language = language
        self.mixed = bool(others)
        self._codes = (language, *others, COMMON)
        own = languages.load(language, "numbers")
        self.decimal_mark: str = own["decimal_mark"]
        self.plural_endings: tuple[str, ...] = tuple(own["plural_endings"])
        self.accented = frozenset(own["accented"])
        self.accented_keys = frozenset(map(bare, self.accented))
        self.abbreviations = self._set("numbers", "abbreviations")
        self.stop_words = self._set("topics", "stop_words")
        self.ordinal_endings = self._set("numbers", "ordinal_endings")
        self.number_joints = self._set("numbers", "joints")

        roles = languages.load(languages.DEFAULT, "numbers")["words"]
        self.words = {name: self._list("numbers", "words", name) for name in roles}
        self.scales = self._table("numbers", "scales", Decimal)
        self.rough_scales = self._table("numbers", "rough_scales", Decimal)
        self.vague = self._table("numbers", "vague", Decimal)
        self.fractions = self._table("numbers", "fractions", fraction)
        self.added_fractions = self._table("numbers", "added_fractions", fraction)
        self.named = PhraseTable(self._named(), self.accented)
        self.units = self._table(
            "units", "names", units().__getitem__, ((one, one.symbols) for one in units().values())
        )
        self.unit_prefixes = self._table("units", "prefixes", units().__getitem__)

        self.bounds_before = self._table("qualifiers", "before", _bound)
        self.bounds_after = self._table("qualifiers", "after", _bound)
        self.limits = self._table("qualifiers", "limits", _bound)
        self.time_bounds = self._table("qualifiers", "before_time", _bound)
        self.bases = self._table("qualifiers", "basis", lambda name: tuple(name.split()))
        self.rates = self._table("qualifiers", "rates", "@{}".format)
        self.subjects = self._table("topics", "topics counted", "@{}".format)
        self.counted = self._table("topics", "counted", "@{}".format)
        self.cues = self._table("qualifiers", "cues", str)

        self.calendar = {name: self._table("calendar", name, int) for name in _CALENDAR_SLOTS}
        self.day_sets = self._table("calendar", "day_sets", lambda days: tuple(map(int, days.split())))
        self.dates = Patterns.of(self._values("calendar", "dates"))
        self.times = Patterns.of(self._values("calendar", "times"))
        self.claims = self._table("claims", "claims", str)
        self.backing = self._table("claims", "backing", str)
        self.reference_cues = self._table("qualifiers", "references", str)
        self.common_codes = self._set("numbers", "common_codes")
        self.polarity = self._table("attributes", "polarity", str)
        self.choices = PhraseTable(self._choices(), self.accented)
        self.sizes = self._table("attributes", "sizes", str)
        self.names = self._table("names", "words", str)
        self.nationalities = self._table("names", "nationalities", str)
        self.name_links = self._set("names", "links")
        self.name_endings = tuple(self._set("names", "endings"))
        self.answers = {
            word: role == "yes" for role in ("yes", "no") for word in self._set("numbers", f"{role}_answers")
        }
        self.axes = {
            letter: frozenset(f"@{name}" for name in names.split())
            for letters, names in languages.load(COMMON, "groups")["axes"].items()
            for letter in letters
        }
        self.coded_counts = {
            code: f"@{noun}" for one in self._sections("numbers", "coded_counts") for code, noun in one.items()
        }

        rules: list[PhraseTable[Any]] = [self.named, self.unit_prefixes, self.fractions, self.vague, self.day_sets]
        rules += [self.reference_cues, *self.calendar.values()]
        rules += [self.words[name] for name in ("article", "lone_scales", "idioms")]
        self.calendar_openers = Openers(self.calendar.values())
        self.openers = Openers(rules)
        """The phrases that a rule can start at, besides numbers and references."""
        self._qualifiers = Openers((self.bases, self.rates, self.bounds_after, self.bounds_before, self.words["per"]))

    def qualifies(self, tokens: Tokens, at: int) -> bool:
        """Return whether a tax basis, a rate or a bound starts at `at`."""
        return self._qualifiers.at(tokens, at)

    def _sections(self, topic: str, name: str) -> Iterator[Any]:
        for code in self._codes:
            if (code != COMMON or topic in _COMMON_TOPICS) and name in (data := languages.load(code, topic)):
                yield data[name]

    def _values(self, topic: str, name: str) -> list[str]:
        return [value for section in self._sections(topic, name) for value in section]

    def _set(self, topic: str, name: str) -> frozenset[str]:
        return frozenset(bare(word) for section in self._sections(topic, name) for word in expand(section))

    def _list(self, topic: str, table: str, name: str) -> PhraseTable[str]:
        return PhraseTable(((name, section.get(name, "")) for section in self._sections(topic, table)), self.accented)

    def _table(
        self, topic: str, names: str, meaning: Callable[[Any], T], more: Iterable[tuple[T, str]] = ()
    ) -> PhraseTable[T]:
        sections = (section for name in names.split() for section in self._sections(topic, name))
        # A list gives each entry its rank: months count from 1, and weekdays from 0.
        tables = (one.items() if isinstance(one, dict) else enumerate(one, "month" in names) for one in sections)
        return PhraseTable(
            [*((meaning(key), phrases) for table in tables for key, phrases in table), *more], self.accented
        )

    def _choices(self) -> Iterator[tuple[tuple[str, str], str]]:
        for section in self._sections("attributes", "choices"):
            yield from (((kind, value), phrases) for kind, table in section.items() for value, phrases in table.items())

    def _named(self) -> Iterator[tuple[Named, str]]:
        for section in self._sections("numbers", "named"):
            for firmness, table in section.items():
                for meaning, phrases in table.items():
                    written, _, noun = meaning.partition(" @")
                    amounts = tuple(map(_amount, written.split(" or ")))
                    yield Named(amounts, Firmness[firmness.upper()], f"@{noun}" if noun else None), phrases


_COMMON_TOPICS = ("numbers", "units", "qualifiers", "calendar")
_CALENDAR_SLOTS = ("month", "short_month", "weekday", "short_weekday", "meridiem", "named_hour", "past", "to")


@cache
def lexicon(language: str, *, mixed: bool = False) -> Lexicon:
    """Return a language's lexicon. With `mixed` it holds the other languages too, since notes often mix them."""
    return Lexicon(language, tuple(code for code in languages.CODES if mixed and code != language))


@cache
def units() -> dict[str, Unit]:
    data = languages.load(COMMON, "units")
    found = {name: _unit(name, "money", {"size": 1, "parts": 100} | keys) for name, keys in data["currencies"].items()}
    for measures, members in data["sizes"].items():
        for name, given in members.items():
            found[name] = _unit(name, measures, given if isinstance(given, dict) else {"size": given})
    return found | {PERCENT.name: PERCENT}


def periods(long: str, short: str, *, rough: bool = False) -> str | None:
    """Return how many of the period `short` make one `long`, as a number or a fraction: "12" months in a year.

    With `rough`, a count that is only customary will do, such as 30 days in a month.
    """
    data = languages.load(COMMON, "units")
    counts: dict[str, str] = data["periods"].get(long, {}) | (data["rough_periods"].get(long, {}) if rough else {})
    return counts.get(short)


@cache
def group(name: str) -> frozenset[str]:
    """Return the labels of a group of topics."""
    return frozenset(f"@{topic}" for topic in languages.load(COMMON, "groups")[name].split())


@lru_cache(maxsize=4096)
def dimension_of(labels: frozenset[str]) -> frozenset[str]:
    """Return the dimensions that these labels speak of: "mass" for a weight."""
    table = languages.load(COMMON, "groups")["dimensions"]
    return frozenset(name for name, topics in table.items() if any(f"@{one}" in labels for one in topics.split()))


def fraction(written: str) -> Decimal:
    top, _, bottom = written.partition("/")
    # Lexicons are cached, so their values must not depend on the precision of whoever asks first.
    return EXACT.divide(Decimal(top), Decimal(bottom)) if bottom else Decimal(top)


def _unit(name: str, measures: str, keys: dict[str, Any]) -> Unit:
    size, zero, codes = fraction(str(keys["size"])), Decimal(keys.get("zero", 0)), keys.get("currencies", "").split()
    named = {key: keys[key] for key in ("system", "symbols", "parts") if key in keys}
    return Unit(name, measures, size, zero, currencies=frozenset(codes), **named)


def _amount(written: str) -> Amount:
    number, _, unit = written.partition(" ")
    return Amount(Decimal(number), units()[unit] if unit else None)


def _bound(name: str) -> Bound:
    words = name.split()
    return Bound("min" if "min" in words else "max" if "max" in words else "about", "strict" in words, "loose" in words)
