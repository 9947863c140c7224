"""The parser, for briefs and texts alike.

    text -> tokens -> figures and references -> ranges -> qualifiers -> clauses -> cells

Each step is one module of this package, and every word that they know comes from the `Lexicon`.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from arbitre.text import qualifiers
from arbitre.text.cells import Cell, read_cells
from arbitre.text.clauses import Clauses
from arbitre.text.dates import put_month_first, read_dates, read_iso_duration, read_time
from arbitre.text.dimensions import without_letters
from arbitre.text.lemmas import Lemmas
from arbitre.text.lexicon import Lexicon
from arbitre.text.normalize import Span
from arbitre.text.numbers import tokenize
from arbitre.text.numerals import VULGAR_FRACTIONS
from arbitre.text.quantities import read_amount
from arbitre.text.ranges import join_ratios, link_series
from arbitre.text.references import read_reference
from arbitre.text.tokens import REFERENCES, Tokens, size_of
from arbitre.text.types import Amount, Date, Figure, Firmness, Reference

_CODED = re.compile(r"([a-z])(\d)")


@dataclass(frozen=True, eq=False)
class Document:
    text: str
    lexicon: Lexicon
    tokens: Tokens
    figures: list[Figure]
    references: list[Reference]
    clauses: Clauses
    cells: list[Cell]

    @cached_property
    def lemmas(self) -> Lemmas:
        return Lemmas(self.tokens, self.lexicon)

    def cell_at(self, span: Span) -> Cell:
        """Return the cell whose line a span ends in."""
        return self.cells[min(bisect_left(self.cells, span[1], key=lambda cell: cell.span[1]), len(self.cells) - 1)]

    def span(self, first: int, last: int) -> Span:
        return self.tokens[first].start, self.tokens[last - 1].end


def parse(text: str, lexicon: Lexicon, *, month_first: bool = False) -> Document:
    """Return what the text states. With `month_first`, 03/04 is the fourth of March."""
    unlettered, sides = without_letters(text, lexicon)
    tokens = tokenize(unlettered, lexicon)
    figures, references = _find(tokens, lexicon)
    axes = {figure: sides[start] for figure in figures if (start := tokens[figure.first].start) in sides}
    if month_first:
        put_month_first(tokens, figures)
    figures = join_ratios(tokens, figures, lexicon)
    link_series(tokens, figures, lexicon)
    found, figures = figures, _qualify(tokens, figures, lexicon)
    document = Document(text, lexicon, tokens, figures, references, Clauses(tokens, figures, lexicon), [])
    document.clauses.describe()
    for figure in found:
        figure.span = document.span(figure.first, figure.last)
    document.cells.extend(read_cells(text, figures, lexicon))
    for figure, axis in axes.items():
        figure.near |= axis
    _spread_tax_notes(document)
    for figure in figures:
        for part in figure.parts:
            part.span, part.sentence, part.near = figure.span, figure.sentence, figure.near
    return document


def _find(tokens: Tokens, lexicon: Lexicon) -> tuple[list[Figure], list[Reference]]:
    figures: list[Figure] = []
    references: list[Reference] = []
    free, openers = 0, lexicon.openers
    for at, token in enumerate(tokens[: size_of(tokens)]):
        opens = token.number or token.kind in REFERENCES or (token.key in openers.firsts and openers.at(tokens, at))
        if not (opens or token.text in VULGAR_FRACTIONS) or at < free or _numbers_a_line(tokens, at):
            continue
        if (idiom := lexicon.words["idioms"].at(tokens, at)) and not lexicon.units.at(tokens, idiom.end):
            if lexicon.mixed and (literal := read_amount(tokens, at, lexicon)):
                literal.firmness = Firmness.IMPLIED
                figures.append(literal)
            free = idiom.end
        elif reference := read_reference(tokens, at, lexicon):
            references.append(reference[0])
            free = reference[1]
            figures += read_iso_duration(tokens, at) if lexicon.mixed else ()
            if (coded := _CODED.fullmatch(token.key)) and (noun := lexicon.coded_counts.get(coded[1])):
                count = (Amount(Decimal(coded[2])),)
                figures.append(Figure(at, free, count, firmness=Firmness.IMPLIED, nouns=frozenset([noun])))
        elif found := _figures_at(tokens, at, lexicon):
            found[0].first = max(found[0].first, free)
            figures += found
            free = found[-1].last if found[-1].firmness > Firmness.IMPLIED or found[-1].dates else at + 1
    return figures, references


def _numbers_a_line(tokens: Tokens, at: int) -> bool:
    """Return whether the token is the number of an item in a list, as the "2." that opens a line is."""
    if tokens[at].kind != "digits":
        return False
    mark, following = tokens[at + 1], tokens[at + 2]
    is_marked = mark.key in (".", ")") and mark.glued and following.key != "\n" and not following.glued
    # A text may open with a figure, as "42. That is all" does; a list there would start at 1.
    may_number = tokens[at].text == "1" or (at > 0 and len(tokens[at].text) <= 2)
    return is_marked and tokens[at - 1].key == "\n" and may_number


def _figures_at(tokens: Tokens, at: int, lexicon: Lexicon) -> list[Figure]:
    if days := lexicon.day_sets.at(tokens, at):
        return [Figure(at, days.end, tuple(Date(weekday=day) for day in days.meaning), firmness=Firmness.IMPLIED)]
    if not tokens[at].number and not lexicon.calendar_openers.at(tokens, at):
        return [amount] if (amount := read_amount(tokens, at, lexicon)) else []
    dates = [] if lexicon.named.at(tokens, at) else read_dates(tokens, at, lexicon)
    time, amount = read_time(tokens, at, lexicon), read_amount(tokens, at, lexicon)
    if dates and amount and amount.last >= dates[0].last and any(one.key == "/" for one in tokens[at : amount.last]):
        return [amount]  # It is a fraction, as in "3/8 inch".
    if len(dates) == 1 and dates[0].parts and not dates[0].dates[0].year and amount and not time:
        return _date_or_numbers(tokens, dates[0], amount, lexicon)
    candidates = [found for found in (dates, [time] if time else [], [amount] if amount else []) if found]
    if time and not dates and (not amount or amount.measures == "count" or amount.last <= time.last):
        return [time]
    return dates or max(candidates, key=lambda found: found[-1].last, default=[])


def _date_or_numbers(tokens: Tokens, date: Figure, top: Figure, lexicon: Lexicon) -> list[Figure]:
    """Return a figure such as "4/5" with each of its meanings: a mark, a fraction and a day."""
    bottom = read_amount(tokens, date.last - 1, lexicon)
    joined = join_ratios(tokens, [top, bottom], lexicon) if bottom else []
    if len(joined) == 1 and not any(token.text[0] == "0" for token in tokens[date.first : date.last]):
        joined[0].values += date.values
        return joined
    return [date]


def _qualify(tokens: Tokens, figures: list[Figure], lexicon: Lexicon) -> list[Figure]:
    """Return the figures with their qualifiers, less those that are one, as "a month" is in "£45 a month"."""
    kept: list[Figure] = []
    floor = 0
    for figure in figures:
        # "9am-5pm daily" still says that it is every day.
        is_every_day = figure.measures == "all_days" and kept and "clock" in kept[-1].kinds
        if figure.first < floor and not (is_every_day and figure.firmness == Firmness.IMPLIED):
            continue
        if figure.firmness > Firmness.IMPLIED:
            if figure.edge != "max":
                qualifiers.read_before(tokens, figure, floor, lexicon)
            qualifiers.read_after(tokens, figure, lexicon)
            figure.is_former = qualifiers.is_former(tokens, figure, floor, lexicon)
            floor = figure.last
            bound = figure.bound
            is_bounded = bound and bound.side != "about" and not (bound.vague or bound.loose)
            if is_bounded and figure.firmness == Firmness.SOFT and figure.measures == "count" and not figure.ordinal:
                figure.firmness = Firmness.FIRM  # With a bound, as in "ten or fewer", a number is no idiom.
        kept.append(figure)
    qualifiers.spread(kept)
    return kept


def _spread_tax_notes(document: Document) -> None:
    """Give the tax basis of a note such as "all prices exclude VAT" to each price that has none of its own."""
    general: tuple[str, Span] | None = None
    if not document.lexicon.bases.within(document.tokens):
        return
    for clause in document.clauses:
        if any(figure.measures in ("money", "share") for figure in clause.figures):
            continue
        for basis in document.lexicon.bases.within(document.tokens, clause.first, clause.last):
            axis, value = basis.meaning
            if axis != "tax" or document.tokens[clause.last - 1].key == ":":
                continue
            span = document.span(basis.start, basis.end)
            sentence = document.clauses.sentences[clause.sentence]
            prices = [one for part in sentence for one in part.figures if one.measures == "money"]
            if not prices or any(document.lexicon.words["all"].within(document.tokens, clause.first, clause.last)):
                general = general or (value, span)
            _give_tax(prices, value, span)
    if general:
        _give_tax(document.figures, *general)


def _give_tax(figures: list[Figure], value: str, span: Span) -> None:
    for figure in figures:
        if figure.measures == "money" and "tax" not in figure.basis:
            figure.basis["tax"], figure.afar["tax"] = value, span
