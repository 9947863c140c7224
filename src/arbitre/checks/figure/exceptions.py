"""Figures that the brief does not give and that may well state nothing new. Each rule turns an error into a warning."""

from arbitre.checks.facts import CROWD, FactIndex
from arbitre.checks.figure.formula import periods_in
from arbitre.checks.figure.operations import PRESENT
from arbitre.text.lexicon import group, units
from arbitre.text.lists import enumerations
from arbitre.text.parser import Document
from arbitre.text.qualifiers import PERIODS
from arbitre.text.subjects import topics
from arbitre.text.types import Figure, Firmness

_LONGEST_LIST = 8
_FEW = 3
_MOMENT_SECONDS = 300
_LARGEST_PARTY = 4
_HYPERBOLES = (1000, 1001, 1_000_000)
"""Spelled out, these are often exaggerations, as in "a thousand reasons"."""


def may_be_faithful(figure: Figure, document: Document, index: FactIndex) -> bool:
    """Return whether a figure that no fact supports may still add nothing to the brief."""
    if figure.bound and figure.bound.vague:
        return "@person" not in figure.nouns
    if figure.firmness == Firmness.SOFT:
        return not (figure.measures == "date" and figure.edge and index.by_measure["date"])
    if not figure.amounts:
        return False
    return any(rule(figure, document, index) for rule in _RULES)


def _is_emphasis(figure: Figure, document: Document, index: FactIndex) -> bool:
    """Return whether the figure is a hyperbole, or all, none or one of something that the brief speaks of."""
    amount = figure.amounts[0]
    if amount.measures == "share" and amount.number == 100:
        # "100% cotton" is mere emphasis if the brief says cotton, and "100% fun" always is.
        following = document.clauses.labels_at(figure.last)
        is_measurable = topics(following) - group("generic") or not following or index.by_measure["share"]
        return bool(following & index.labels or not is_measurable) and not following & {"@success", "@satisfaction"}
    is_hyperbole = amount.number in _HYPERBOLES and not amount.unit and not topics(figure.nouns)
    if figure.spelled and (is_hyperbole or (amount.number in (100, *_HYPERBOLES) and "@listed" in figure.nouns)):
        return not figure.bound
    if amount.number == 0:
        return bool(index.claims.backed.keys() & {"free", "no_fees"})
    if amount.number == 1 and amount.unit:
        return f"@{amount.unit.name}" in index.labels
    return amount.number == 1 and not figure.ordinal and bool(figure.nouns & index.labels)


def _is_turn_of_phrase(figure: Figure, document: Document, index: FactIndex) -> bool:
    """Return whether a small number in words stands as in an idiom: "in two places at once", "for four friends"."""
    number, words = figure.amounts[0].number, document.lexicon.words
    if figure.spelled and figure.measures == "duration" and figure.amounts[0].base <= _MOMENT_SECONDS:
        return number <= 5 and not figure.bound and number not in index.by_number  # As in "take five minutes".
    if figure.spelled and figure.measures == "length" and number <= _LARGEST_PARTY:
        # The "two feet" of an idiom are no length.
        return "@listed" in document.clauses.labels_at(figure.first) and not index.by_measure["length"]
    if not figure.spelled or figure.measures != "count" or figure.bound or figure.nouns & group("distinct"):
        return False
    is_party = "@person" in figure.nouns and number <= _LARGEST_PARTY
    leads = [words["before_party"]] if is_party else []
    leads += [words["before_idiom"]] if number <= _FEW else []
    return any(lead.before(document.tokens, figure.first) for lead in leads)


def _is_rhetorical(figure: Figure, document: Document, index: FactIndex) -> bool:
    """Return whether the figure is in a question or a denial, as in "A leak at 3am?" or "no need for ten arms"."""
    if figure.measures not in ("count", "duration", "clock") or figure.bound or index.is_data:
        return False
    tokens, last = document.tokens, document.clauses.sentences[figure.sentence][-1].last
    clause = document.clauses.around(figure.first)
    needless = document.lexicon.words["needless"].within(tokens, clause.first, figure.first)
    is_unstated = tokens[last - 1].key == "?" or any(needless)
    return is_unstated and not any(stated.unit for _, stated in index.by_number.get(figure.amounts[0].number, ()))


def _is_part_of_code(figure: Figure, _: Document, index: FactIndex) -> bool:
    """Return whether the number is inside a code of the brief, as that of "Snapdragon 8550" is in "SM8550"."""
    amount = figure.amounts[0]
    is_bare = not amount.unit and amount.step == 1 and (figure.ordinal or not figure.surely_counts)
    return is_bare and not figure.spelled and int(amount.number) in index.coded_numbers


def _counts_named_days(figure: Figure, _: Document, index: FactIndex) -> bool:
    """Return whether the figure counts the brief's days or times, as "twice a week" does "Tuesday and Thursday"."""
    if figure.measures == "all_days":
        return any(fact.amounts[0].number == 7 for fact in _in_days(index))
    if figure.amounts[0].unit == units()["day"] and not figure.bound:
        days = {date for fact in index.by_measure["weekday"][:CROWD] for date in fact.dates if not fact.edge}
        return len(days) == figure.amounts[0].number and not any(one.per == figure.per for one in _in_days(index))
    if not figure.nouns & {"@time", "@session"} and not (figure.measures == "count" and figure.per & {"@week", "@day"}):
        return False
    kinds = (index.by_measure[kind][:CROWD] for kind in ("weekday", "date", "clock"))
    return any(len({fact.values for fact in facts if not fact.edge}) == figure.amounts[0].number for facts in kinds)


def _in_days(index: FactIndex) -> list[Figure]:
    facts = index.by_measure["duration"][:CROWD]
    return [fact for fact in facts if fact.firmness == Firmness.FIRM and fact.amounts[0].unit == units()["day"]]


def _is_next_to_free_one(figure: Figure, _: Document, index: FactIndex) -> bool:
    """Return whether the figure is one more or less than a free item's rank: "buy nine" for "the tenth is free"."""
    next_to = figure.amounts[0].number + (-1 if figure.ordinal else 1)
    facts = [fact for fact, stated in index.by_number.get(next_to, ()) if not stated.unit]
    free = (fact for fact in facts if fact.ordinal != figure.ordinal and fact.sentence in index.free_sentences)
    return figure.measures == "count" and next(free, None) is not None


def _counts_a_list(figure: Figure, document: Document, index: FactIndex) -> bool:
    """Return whether the figure may count a list of the text or the brief, as in "three sizes: S, M and L"."""
    if figure.amounts[0].unit or figure.amounts[0].number > _LONGEST_LIST:
        return False
    if figure.spelled and document.lexicon.words["definite"].before(document.tokens, figure.first):
        return True
    if "@listed" in figure.nouns:
        return figure.spelled or bool(figure.nouns & index.labels)
    size = figure.amounts[0].number
    if figure.surely_counts and document.tokens[figure.last].key == ":":
        items = [clause for clause in document.clauses.sentences[figure.sentence] if clause.last > figure.last]
        return len(items) >= size or document.tokens[figure.last + 1].key == "\n" or size <= _FEW
    return any(figure.nouns & labels and size in sizes for labels, sizes in index.lists)


def _counts_an_enumeration(figure: Figure, document: Document, index: FactIndex) -> bool:
    """Return whether the figure counts a list in prose, as "three languages" does "English, French and Spanish"."""
    size = int(figure.amounts[0].number)
    if figure.measures != "count" or figure.ordinal or figure.bound or size > _LONGEST_LIST:
        return False
    rest = [clause for clause in document.clauses.sentences[figure.sentence] if clause.first > figure.last]
    is_list = rest and document.tokens[figure.last].key in "(,-" and not any(clause.figures for clause in rest)
    if is_list and size in enumerations(document, rest):
        return True
    has_names = figure.nouns & group("named")
    return any(size == items and (has_names or figure.nouns & labels) for labels, items in index.enumerations)


def _is_frequency(figure: Figure, _: Document, index: FactIndex) -> bool:
    """Return whether the figure restates a frequency, as "four a year" does "quarterly"."""
    period = min(figure.per & PERIODS, default="")
    if figure.measures != "count" or not (unit := units().get(period[1:])) or figure.amounts[0].number <= 0:
        return False
    number = figure.amounts[0].number
    counts = (periods_in(period, shorter) for shorter in PERIODS & index.rates)
    gaps = (stated.base for _, stated in index.around("duration", unit.size / number))
    return any(count and count.value == number for count in counts) or unit.size / number in gaps


def is_next_to_limit(figure: Figure, index: FactIndex) -> bool:
    """Return whether the figure is a limit of the brief seen from the other side, as "under-12s" is for "5 to 11"."""
    if not (bound := figure.bound) or bound.side == "about" or figure.measures == "money" or not figure.amounts:
        return False
    step = 1 if (bound.side == "min") == bound.strict else -1
    facts = (fact for fact, _ in index.by_number.get(figure.amounts[0].number + step, ()))
    limits = ((one.bound.side, one.bound.strict) if one.bound else (one.edge, False) for one in facts)
    return (bound.side, not bound.strict) in limits


def _is_present_year(figure: Figure, _: Document, index: FactIndex) -> bool:
    """Return whether the figure may be this year, as in "make 2027 your year", and the brief gives no such year."""
    amount = figure.amounts[0]
    is_year = not amount.unit and not figure.surely_counts and amount.number in PRESENT and not index.is_data
    return is_year and not any(year in index.by_number for year in PRESENT)


_RULES = (
    _is_emphasis,
    _is_turn_of_phrase,
    _is_rhetorical,
    _is_part_of_code,
    _is_next_to_free_one,
    _is_frequency,
    _is_present_year,
    _counts_named_days,
    _counts_a_list,
    _counts_an_enumeration,
)
