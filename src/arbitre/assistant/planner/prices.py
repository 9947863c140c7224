"""Prices and durations: so many at so much, shared between so many, at so many hours a day."""

from itertools import pairwise

from arbitre.assistant.planner import percentages
from arbitre.assistant.planner.arithmetic import grouped, is_date_or_score
from arbitre.assistant.planner.averages import size
from arbitre.assistant.planner.course_search import is_in_a_name
from arbitre.assistant.planner.question import LINKS, TIME, Word, Words
from arbitre.assistant.planner.refusals import counted, mixes_times
from arbitre.text.lexicon import periods

_CUES = ("compute", "price", "sum", "share", "per", "discount", "rise", "vat", "net", "gross", "budget", "remainder")


def price(words: Words, language: str) -> str | None:
    """Return what the question's own amounts come to."""
    amounts = _amounts(words)
    if not amounts or is_date_or_score(words) or words.has("power", "squared", "cubed", "factor", "bound"):
        return None
    if words[amounts[0]].unit in TIME and mixes_times(words):
        return None
    is_terse = not words.has("word") or (words.at(amounts[0] - 1).kind == "at" and not words.has("course"))
    if not (words.has(*_CUES) or (is_terse and not words.has("seeking"))):
        return None
    if len(amounts) == 2 and (places := _affordable(words, amounts)):
        return places
    total = _bill(words, amounts)
    expression = total and percentages.applied(total, words, language, amounts[0])
    return expression if expression and expression != words[amounts[0]].value else None


def course_price(amount: str, side: percentages.Side, words: Words, language: str, hours: str | None) -> str | None:
    """Return what a price from the catalogue, which is for one person, comes to."""
    money = [place for place in _quantities(words) if words[place].unit == "money"]
    counts = [place for place in _quantities(words) if is_headcount(words, place)]
    if not _multiply(words, counts):
        return None
    if money and (words.has("budget") or _asks_for(words) == "person") and not counts:
        each = percentages.applied(amount, words, language, side)
        return f"{words[money[0]].value} // {grouped(each)}" if each and _asks_for(words) else None
    amount = " * ".join([grouped(amount), *(words[place].value for place in counts)]) if counts else amount
    for place in money:
        if not (sign := adjustment(words, place) or ("-" if words.has("remainder") else None)):
            return None
        amount = f"{amount} {sign} {words[place].value}"
    total = percentages.applied(amount, words, language, side)
    divisors = [words[at].value for at in _quantities(words) if words[at].unit == "instalment" or _is_shared(words, at)]
    stray = [at for at in _quantities(words) if not words[at].unit and not is_in_a_name(words, at)]
    if any(at not in counts and not _is_shared(words, at) for at in stray):
        return None
    spans = {words[at].unit for at in words.places("per")}.intersection(TIME)
    if any(word.unit == "instalment" for word in words):
        spans.discard("month")  # "In 4 instalments, how much a month?" asks for one instalment.
    if spans:
        if spans != {"hour"} or not hours:
            return None
        divisors.append(hours)
    return total and " / ".join([grouped(total) if divisors else total, *divisors])


def duration(words: Words, hours: str | None = None) -> str | None:
    """Return a length of time, as in "21 h at 7 h a day" or "3 days of 7 hours".

    `hours` is the first of the two lengths, when a catalogue gives it.
    """
    spans = [place for place in _quantities(words) if words[place].unit in TIME]
    if len(spans) != len(_quantities(words)) and hours is None:
        return None
    given = [Word("number", hours, "hour")] if hours else []
    given += [words[place] for place in sorted(spans, key=lambda place: bool(_rate(words, place)))]
    asked = _asks_for(words)
    has_step = words.has("plus", "minus", "difference", "remainder", "factor") or percentages.rates(words)
    if has_step or (words.has("add", "subtract") and not words.has("per")):
        return None
    if len(given) == 1 and asked:
        return _converted(given[0], asked)
    if len(given) != 2 or not (asked or words.has("compute", "duration", "sum") or hours):
        return None
    first, second = given
    rate = any(_rate(words, place) for place in spans)
    wants_rate = any(words[place].unit == second.unit for place in words.places("per")) and not rate
    if wants_rate or (first.unit == second.unit and (rate or asked not in ("", first.unit))):
        return f"{first.value} / {second.value}"
    is_within = first.unit != second.unit and not hours and _is_so_much_each(words, spans)
    return (
        f"{first.value} * {second.value}"
        if is_within and asked in ("", min(first.unit, second.unit, key=TIME.index))
        else None
    )


def _is_so_much_each(words: Words, spans: list[int]) -> bool:
    """Return whether two lengths of time multiply, as in "3 days of 7 hours" and not in "2 days and 3 hours"."""
    longer = max((words[place].unit for place in spans), key=TIME.index)
    if rate := _rate(words, spans[0]) or _rate(words, spans[1]):
        return rate.unit in ("", longer)
    return words[spans[0]].unit == longer and words.at(spans[1] - 1).kind in ("of", "at")


def _multiply(words: Words, counts: list[int]) -> bool:
    """Return whether the counts multiply, as in "2 groups of 6" and not in "5 people, 2 managers"."""
    things = [place for place in counts if words[place].unit not in TIME]
    spans = [place for place in counts if words[place].unit in TIME]
    nested = all(
        words.at(inner - 1).kind in ("of", "group", "times", "for") and counted(words, outer) != counted(words, inner)
        for outer, inner in pairwise(things)
    )
    return nested and (len(spans) < 2 or (len(spans) == 2 and _is_so_much_each(words, spans)))


def _counts_for(words: Words, count: int, amount: int) -> bool:
    """Return whether the question says that this number is how many times the amount is due."""
    rate = _rate(words, amount)
    leads = count + 2 == amount and words.at(count + 1).kind in ("at", "times", "of")
    if words[count].unit in TIME:
        return leads or bool(rate and rate.unit in TIME)
    if leads or words.before(count, ("small", "is")).kind in ("for", "group", "times"):
        return True
    return bool(counted(words, count)) and (count < amount or words[count].unit == "person")


def _converted(span: Word, unit: str) -> str | None:
    if factor := periods(span.unit, unit):
        return f"{span.value} * {factor}"
    return f"{span.value} / {factor}" if (factor := periods(unit, span.unit)) else None


def _quantities(words: Words) -> list[int]:
    return [place for place in words.places("number") if words[place].unit != "percent"]


def _amounts(words: Words) -> list[int]:
    """Return the places of the sums of money or, failing those, of the one number that the question works on."""
    quantities = _quantities(words)
    if money := [place for place in quantities if _is_money(words, place)]:
        return money
    bare = [place for place in quantities if not words[place].unit]
    if priced := [place for place in bare if words.at(place - 1).kind == "at" and place > quantities[0]]:
        return priced
    is_for_people = any(words[at].unit == "person" or words.at(at - 1).kind in ("for", "group") for at in quantities)
    if words.has("course", "average", "weight", "final_mark") or (
        is_for_people and words.has("price", "discount", "vat", "net", "gross")
    ):
        return []
    return quantities if len(quantities) == 1 else bare[:1]


def _is_money(words: Words, place: int) -> bool:
    is_called_so = words.at(place + 1).kind in ("net", "gross") or words.before(place).kind in ("price", "budget")
    counts_things = words.at(place + 1).kind in ("word", "course")
    return words[place].unit == "money" or (not words[place].unit and is_called_so and not counts_things)


def is_headcount(words: Words, place: int) -> bool:
    if _is_shared(words, place):
        return False
    is_counted = words.at(place - 1).kind in ("for", "group", "times", "at") or words.at(place + 1).kind == "times"
    is_counted |= (words.at(place - 2).kind, words.at(place - 1).kind) == ("group", "of")
    return words[place].unit == "person" or (not words[place].unit and is_counted)


def _is_shared(words: Words, place: int) -> bool:
    """Return whether the number says between how many an amount is split."""
    before = words.before(place, ("small", "speaker")).kind
    is_introduced = before in ("between", "in", "by", "over", "at") and words.has("share", "divide")
    return words[place].unit != "money" and (is_introduced or before in ("divided", "between", "share"))


def _asks_for(words: Words) -> str:
    """Return the unit that the answer is wanted in, as in "how many days" or "in hours"."""
    asked = (
        words[place]
        for place in words.places("unit")
        if words.before(place).kind == "in" or words.before(place, (*LINKS, "number")).kind == "compute"
    )
    return next((word.unit for word in asked if word.unit not in ("money", "percent")), "")


def _rate(words: Words, place: int) -> Word | None:
    """Return the rate, such as "per day", that belongs to a number."""
    after, before = words.after(place, ("net", "gross")), words.before(place)
    if after.kind == "per":
        return after
    # "Each pays 40 €" states a rate; "how much does each pay" asks for one.
    earlier = Words(words[:place])
    each = [earlier[at] for at in earlier.places("per") if not earlier[at].unit]
    is_first = words[place].unit == "money" and not any(word.unit == "money" for word in earlier)
    if each and is_first and not earlier.has("compute", "sum") and not words.has("share", "divide"):
        return each[-1]
    return before if before.kind == "per" and words.before(place, ("of",)).kind == "is" else None


def adjustment(words: Words, place: int) -> str | None:
    """Return "-" for an amount that is taken off, and "+" for one that is added on."""
    near = {words.before(place, ("of", "at", "small", "one")).kind, words.after(place, ("of",)).kind}
    if "discount" in near or words.before(place).kind in ("minus", "subtract"):
        return "-"
    return "+" if "rise" in near or words.before(place).kind in ("plus", "add") else None


def _affordable(words: Words, amounts: list[int]) -> str | None:
    """Return how many places a budget buys."""
    if len(words.places("number")) != 2 or not _asks_for(words):
        return None
    each, budget = sorted(amounts, key=lambda at: (not (_rate(words, at) or words.at(at - 1).kind == "at"), -at))
    return f"{words[budget].value} // {words[each].value}"


def _bill(words: Words, amounts: list[int]) -> str | None:
    """Return the sum of the amounts, each times its counts, divided between those who share it."""
    counts = [place for place in _quantities(words) if place not in amounts]
    if len(amounts) > 1 and _opens_with_the_deduction(words, amounts):
        return f"{words[amounts[1]].value} - {words[amounts[0]].value}" if not counts and len(amounts) == 2 else None
    last = amounts[-1]
    if any(words.before(at).kind in ("plus", "minus") and (at > last or not counted(words, at)) for at in counts):
        return None
    rated = [_rate(words, place) for place in _quantities(words)]
    wanted = [words[at].unit for at in words.places("per") if not any(words[at] is rate for rate in rated)]
    if rate := _rate(words, amounts[0]):
        # In "89 € a seat a month, how much a year?", the periods belong to no number, and would be left out.
        if rate.unit not in TIME and len({words[at].unit for at in words.places("per", "unit")}.intersection(TIME)) > 1:
            return None
        wanted = []
    divisors = [
        place
        for place in counts
        if words[place].unit == "instalment"
        or _is_shared(words, place)
        or (wanted and (len(counts) == 1 or words[place].unit in wanted))
    ]
    owners = {place: _owner(words, place, amounts) for place in counts if place not in divisors}
    bill = ""
    for amount in amounts:
        line = _line(words, amount, [place for place, owner in owners.items() if owner == amount])
        unsaid = "-" if words.has("remainder") else "+" if words.has("sum", "and", "plus") else None
        sign = adjustment(words, amount) or unsaid
        if line is None or (bill and sign is None):
            return None
        bill = f"{bill} {sign} {line}" if bill else line
    return " / ".join([grouped(bill), *(words[place].value for place in divisors)]) if divisors else bill


def _opens_with_the_deduction(words: Words, amounts: list[int]) -> bool:
    """Return whether the first amount comes off the second, as in "100 € off 1290 €" or "I paid 300 € of 1290 €"."""
    first, second = amounts[:2]
    is_smaller = size(words[first].value) < size(words[second].value)
    return is_smaller and (words.has("remainder") or adjustment(words, first) == "-")


def _owner(words: Words, count: int, amounts: list[int]) -> int:
    """Return the amount that a count goes with: the one that follows it in its clause, or else the one before."""
    following = next((amount for amount in amounts if amount > count), None)
    if following is not None and (count < amounts[0] or not Words(words[count:following]).has("and", "pause", "plus")):
        return following
    return max(amount for amount in amounts if amount < count)


def _line(words: Words, amount: int, counts: list[int]) -> str | None:
    """Return an amount times its counts, if the question says that it is the price of one."""
    rate = _rate(words, amount)
    is_described = words.at(amount - 1).kind == "of" and amount - 3 in counts  # "3 invoices of 120 €"
    is_unit_price = rate or is_described or words.at(amount - 1).kind == "at" or words.has("sum", "times")
    if counts and not (is_unit_price or (words.has("compute") and words.places("compute")[0] < counts[0] > amount)):
        return None
    if not _multiply(words, counts) or not all(_counts_for(words, count, amount) for count in counts):
        return None
    factors = [words[place].value for place in counts]
    spans = [words[place].unit for place in counts if words[place].unit in TIME]
    if rate and rate.unit in TIME and rate.unit not in spans:
        asked = (
            words[at].unit for at in words.places("per", "unit") if words[at].unit in TIME and words[at] is not rate
        )
        if span := next(iter(spans), None) or next(asked, None):
            if not (factor := periods(span, rate.unit)):
                return None
            factors.append(factor)
    return " * ".join([words[amount].value, *factors])


def is_about_time(words: Words) -> bool:
    return not words.has("price") and (words.has("duration") or _asks_for(words) in TIME)
