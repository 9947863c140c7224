"""Prices and durations: so many at so much, shared between so many, at so many hours a day."""

from itertools import pairwise

from arbitre.assistant.planner import percentages
from arbitre.assistant.planner.arithmetic import grouped, is_date_or_score
from arbitre.assistant.planner.averages import size
from arbitre.assistant.planner.course_search import is_in_a_name
from arbitre.assistant.planner.refusals import TIME, counted, mixes_times
from arbitre.assistant.planner.tokens import LINKS, Token, Tokens

_WITHIN = {("minute", "hour"): "60", ("day", "week"): "7", ("week", "year"): "52", ("month", "year"): "12"}
_CUES = ("compute", "price", "sum", "share", "per", "discount", "rise", "vat", "net", "gross", "budget", "remainder")


def price(tokens: Tokens, language: str) -> str | None:
    """What the question's own amounts come to."""
    amounts = _amounts(tokens)
    if not amounts or is_date_or_score(tokens) or tokens.has("power", "squared", "cubed", "factor", "bound"):
        return None
    if tokens[amounts[0]].unit in TIME and mixes_times(tokens):
        return None
    is_terse = not tokens.has("word") or (tokens.at(amounts[0] - 1).kind == "at" and not tokens.has("course"))
    if not (tokens.has(*_CUES) or (is_terse and not tokens.has("seeking"))):
        return None
    if len(amounts) == 2 and (places := _affordable(tokens, amounts)):
        return places
    total = _bill(tokens, amounts)
    expression = total and percentages.applied(total, tokens, language, amounts[0])
    return expression if expression and expression != tokens[amounts[0]].value else None


def course_price(amount: str, side: percentages.Side, tokens: Tokens, language: str, hours: str | None) -> str | None:
    """What a price from the catalogue, which is for one person, comes to."""
    money = [place for place in _quantities(tokens) if tokens[place].unit == "money"]
    counts = [place for place in _quantities(tokens) if _is_headcount(tokens, place)]
    if not _multiply(tokens, counts):
        return None
    if money and (tokens.has("budget") or _asks_for(tokens) == "person") and not counts:
        each = percentages.applied(amount, tokens, language, side)
        return f"{tokens[money[0]].value} // {grouped(each)}" if each and _asks_for(tokens) else None
    amount = " * ".join([grouped(amount), *(tokens[place].value for place in counts)]) if counts else amount
    for place in money:
        if not (sign := _adjustment(tokens, place) or ("-" if tokens.has("remainder") else None)):
            return None
        amount = f"{amount} {sign} {tokens[place].value}"
    total = percentages.applied(amount, tokens, language, side)
    divisors = [
        tokens[at].value for at in _quantities(tokens) if tokens[at].unit == "instalment" or _is_shared(tokens, at)
    ]
    stray = [at for at in _quantities(tokens) if not tokens[at].unit and not is_in_a_name(tokens, at)]
    if any(at not in counts and not _is_shared(tokens, at) for at in stray):
        return None
    if spans := {tokens[at].unit for at in tokens.places("per")}.intersection(TIME) - _paid_in(tokens):
        if spans != {"hour"} or not hours:
            return None
        divisors.append(hours)
    return total and " / ".join([grouped(total) if divisors else total, *divisors])


def duration(tokens: Tokens, hours: str | None = None) -> str | None:
    """For "21 h at 7 h a day" and "3 days of 7 hours". `hours` stands for the first, when a catalogue gives it."""
    spans = [place for place in _quantities(tokens) if tokens[place].unit in TIME]
    if len(spans) != len(_quantities(tokens)) and hours is None:
        return None
    given = [Token("number", hours, hours, "hour")] if hours else []
    given += [tokens[place] for place in sorted(spans, key=lambda place: bool(_rate(tokens, place)))]
    asked = _asks_for(tokens)
    has_step = tokens.has("plus", "minus", "difference", "remainder", "factor") or percentages.rates(tokens)
    if has_step or (tokens.has("add", "subtract") and not tokens.has("per")):
        return None
    if len(given) == 1 and asked:
        return _converted(given[0], asked)
    if len(given) != 2 or not (asked or tokens.has("compute", "duration", "sum") or hours):
        return None
    first, second = given
    rate = any(_rate(tokens, place) for place in spans)
    wants_rate = any(tokens[place].unit == second.unit for place in tokens.places("per")) and not rate
    if wants_rate or (first.unit == second.unit and (rate or asked not in ("", first.unit))):
        return f"{first.value} / {second.value}"
    is_within = first.unit != second.unit and not hours and _is_so_much_each(tokens, spans)
    return (
        f"{first.value} * {second.value}"
        if is_within and asked in ("", min(first.unit, second.unit, key=TIME.index))
        else None
    )


def _is_so_much_each(tokens: Tokens, spans: list[int]) -> bool:
    """As in "3 days of 7 hours" or "7 h a day for 3 days", and not in "2 days and 3 hours"."""
    longer = max((tokens[place].unit for place in spans), key=TIME.index)
    if rate := _rate(tokens, spans[0]) or _rate(tokens, spans[1]):
        return rate.unit in ("", longer)
    return tokens[spans[0]].unit == longer and tokens.at(spans[1] - 1).kind in ("of", "at")


def _multiply(tokens: Tokens, counts: list[int]) -> bool:
    """Whether these counts are factors: "3 days for 4 people" or "2 groups of 6", and not "5 people, 2 managers"."""
    things = [place for place in counts if tokens[place].unit not in TIME]
    spans = [place for place in counts if tokens[place].unit in TIME]
    nested = all(
        tokens.at(inner - 1).kind in ("of", "group", "times", "for")
        and counted(tokens, outer) != counted(tokens, inner)
        for outer, inner in pairwise(things)
    )
    return nested and (len(spans) < 2 or (len(spans) == 2 and _is_so_much_each(tokens, spans)))


def _counts_for(tokens: Tokens, count: int, amount: int) -> bool:
    """Whether the question says that this number is how many times the amount is due."""
    rate = _rate(tokens, amount)
    leads = count + 2 == amount and tokens.at(count + 1).kind in ("at", "times", "of")
    if tokens[count].unit in TIME:
        return leads or bool(rate and rate.unit in TIME) or tokens.at(count - 1).kind == "times"
    if leads or tokens.before(count, ("small", "is")).kind in ("for", "group", "times"):
        return True
    return bool(counted(tokens, count)) and (count < amount or tokens[count].unit == "person" or bool(rate))


def _converted(span: Token, unit: str) -> str | None:
    if factor := _WITHIN.get((unit, span.unit)):
        return f"{span.value} * {factor}"
    return f"{span.value} / {factor}" if (factor := _WITHIN.get((span.unit, unit))) else None


def _paid_in(tokens: Tokens) -> set[str]:
    """ "In 4 instalments, how much a month?" asks for one instalment."""
    return {"month"} if any(token.unit == "instalment" for token in tokens) else set()


def _quantities(tokens: Tokens) -> list[int]:
    return [place for place in tokens.places("number") if tokens[place].unit != "percent"]


def _amounts(tokens: Tokens) -> list[int]:
    """Where the sums of money stand; failing those, the one number that the question works on."""
    quantities = _quantities(tokens)
    if money := [place for place in quantities if _is_money(tokens, place)]:
        return money
    bare = [place for place in quantities if not tokens[place].unit]
    if priced := [place for place in bare if tokens.at(place - 1).kind == "at" and place > quantities[0]]:
        return priced
    if tokens.has("course", "average", "weight", "final_mark") or (
        tokens.has("price", "discount", "vat") and _is_for_people(tokens)
    ):
        return []
    return quantities if len(quantities) == 1 else bare[:1]


def _is_for_people(tokens: Tokens) -> bool:
    return any(tokens[at].unit == "person" or tokens.at(at - 1).kind in ("for", "group") for at in _quantities(tokens))


def _is_money(tokens: Tokens, place: int) -> bool:
    is_called_so = tokens.at(place + 1).kind in ("net", "gross") or tokens.before(place).kind in ("price", "budget")
    counts_things = tokens.at(place + 1).kind in ("word", "course")
    return tokens[place].unit == "money" or (not tokens[place].unit and is_called_so and not counts_things)


def _is_headcount(tokens: Tokens, place: int) -> bool:
    if _is_shared(tokens, place):
        return False
    is_counted = tokens.at(place - 1).kind in ("for", "group", "times", "at") or tokens.at(place + 1).kind == "times"
    return tokens[place].unit == "person" or (not tokens[place].unit and is_counted)


def _is_shared(tokens: Tokens, place: int) -> bool:
    before = tokens.before(place, ("small", "speaker")).kind
    is_introduced = before in ("between", "in", "by", "over", "at") and tokens.has("share", "divide")
    return tokens[place].unit != "money" and (is_introduced or before in ("divided", "between", "share"))


def _asks_for(tokens: Tokens) -> str:
    """The unit of "how many days"."""
    asked = (
        tokens[place]
        for place in tokens.places("unit")
        if tokens.before(place).kind == "in" or tokens.before(place, (*LINKS, "number")).kind == "compute"
    )
    return next((token.unit for token in asked if token.unit not in ("money", "percent")), "")


def _rate(tokens: Tokens, place: int) -> Token | None:
    """The "per day" that belongs to a number."""
    after, before = tokens.after(place, ("net", "gross")), tokens.before(place)
    if after.kind == "per":
        return after
    # "Each pays 40 €" states a rate; "how much does each pay" asks for one.
    earlier = Tokens(tokens[:place])
    each = [earlier[at] for at in earlier.places("per") if not earlier[at].unit]
    is_first = tokens[place].unit == "money" and not any(token.unit == "money" for token in earlier)
    if each and is_first and not earlier.has("compute", "sum") and not tokens.has("share", "divide"):
        return each[-1]
    return before if before.kind == "per" and tokens.before(place, ("of",)).kind == "is" else None


def _adjustment(tokens: Tokens, place: int) -> str | None:
    """Whether an amount is taken off or added on."""
    near = {tokens.before(place, ("of", "at", "small", "one")).kind, tokens.after(place, ("of",)).kind}
    if "discount" in near or tokens.before(place).kind in ("minus", "subtract"):
        return "-"
    return "+" if "rise" in near or tokens.before(place).kind in ("plus", "add") else None


def _affordable(tokens: Tokens, amounts: list[int]) -> str | None:
    """How many places a budget buys."""
    if len(tokens.places("number")) != 2 or not (tokens.has("budget") or _asks_for(tokens)):
        return None
    each, budget = sorted(amounts, key=lambda at: (not (_rate(tokens, at) or tokens.at(at - 1).kind == "at"), -at))
    return f"{tokens[budget].value} // {tokens[each].value}" if _asks_for(tokens) else None


def _bill(tokens: Tokens, amounts: list[int]) -> str | None:
    """Each count goes with the amount that follows it in its clause, or else with the one before."""
    counts = [place for place in _quantities(tokens) if place not in amounts]
    last = amounts[-1]
    if any(tokens.before(at).kind in ("plus", "minus") and (at > last or not counted(tokens, at)) for at in counts):
        return None
    rated = [_rate(tokens, place) for place in _quantities(tokens)]
    wanted = [tokens[at].unit for at in tokens.places("per") if not any(tokens[at] is rate for rate in rated)]
    if _rate(tokens, amounts[0]):
        wanted = []
    divisors = [
        place
        for place in counts
        if tokens[place].unit == "instalment"
        or _is_shared(tokens, place)
        or (wanted and (len(counts) == 1 or tokens[place].unit in wanted))
    ]
    owners = {place: _owner(tokens, place, amounts) for place in counts if place not in divisors}
    bill = ""
    for amount in amounts:
        line = _line(tokens, amount, [place for place, owner in owners.items() if owner == amount])
        unsaid = "-" if tokens.has("remainder") else "+" if tokens.has("sum", "and", "plus") else None
        sign = _adjustment(tokens, amount) or unsaid
        if line is None or (bill and sign is None):
            return None
        bill = f"{bill} {sign} {line}" if bill else line
    if len(amounts) > 1 and _opens_with_the_deduction(tokens, amounts):
        return f"{tokens[amounts[1]].value} - {tokens[amounts[0]].value}" if not counts and len(amounts) == 2 else None
    return " / ".join([grouped(bill), *(tokens[place].value for place in divisors)]) if divisors else bill


def _opens_with_the_deduction(tokens: Tokens, amounts: list[int]) -> bool:
    """As in "100 € off 1290 €", or "I paid 300 € of 1290 €, what is left?"."""
    first, second = amounts[:2]
    is_smaller = tokens.has("remainder") and size(tokens[first].value) < size(tokens[second].value)
    return is_smaller or _adjustment(tokens, first) == "-" != _adjustment(tokens, second)


def _owner(tokens: Tokens, count: int, amounts: list[int]) -> int:
    following = next((amount for amount in amounts if amount > count), None)
    if following is not None and (
        count < amounts[0] or not Tokens(tokens[count:following]).has("and", "pause", "plus")
    ):
        return following
    return max(amount for amount in amounts if amount < count)


def _line(tokens: Tokens, amount: int, counts: list[int]) -> str | None:
    """An amount times its counts, if the question says that it is the price of one."""
    rate = _rate(tokens, amount)
    is_described = tokens.at(amount - 1).kind == "of" and amount - 3 in counts  # "3 invoices of 120 €"
    is_unit_price = rate or is_described or tokens.at(amount - 1).kind == "at" or tokens.has("sum", "times")
    if counts and not (is_unit_price or (tokens.has("compute") and tokens.places("compute")[0] < counts[0] > amount)):
        return None
    if not _multiply(tokens, counts) or not all(_counts_for(tokens, count, amount) for count in counts):
        return None
    factors = [tokens[place].value for place in counts]
    spans = [tokens[place].unit for place in counts if tokens[place].unit in TIME]
    if rate and rate.unit in TIME and rate.unit not in spans:
        asked = (
            tokens[at].unit for at in tokens.places("per", "unit") if tokens[at].unit in TIME and tokens[at] is not rate
        )
        if span := next(iter(spans), None) or next(asked, None):
            if (rate.unit, span) not in _WITHIN:
                return None
            factors.append(_WITHIN[rate.unit, span])
    return " * ".join([tokens[amount].value, *factors])


def is_about_time(tokens: Tokens) -> bool:
    return not tokens.has("price") and (tokens.has("duration") or _asks_for(tokens) in TIME)
