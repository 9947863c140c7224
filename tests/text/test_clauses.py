import pytest

from arbitre.text.lexicon import lexicon
from arbitre.text.parser import parse
from arbitre.text.types import Bound, Firmness


def clauses(text, language):
    """The words of each clause, by sentence."""
    document = parse(text, lexicon(language))
    spans = [[document.span(one.first, one.last) for one in sentence] for sentence in document.clauses.sentences]
    return [[text[start:end] for start, end in sentence] for sentence in spans]


def figures(text, language):
    return [one for one in parse(text, lexicon(language)).figures if one.firmness > Firmness.IMPLIED]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "Rent is £900, bills are £80. Call us", [["Rent is £900,", "bills are £80."], ["Call us"]]),
        ("en", "Adults pay £9 but children pay £4", [["Adults pay £9", "but children pay £4"]]),
        ("en", "rent £900; deposit £950 | no pets", [["rent £900;"], ["deposit £950 |"], ["no pets"]]),
        ("fr", "Le loyer est bas et la vue est belle", [["Le loyer est bas", "et la vue est belle"]]),
        ("fr", "loyer 900 € / caution 950 €", [["loyer 900 € /"], ["caution 950 €"]]),
    ],
)
def test_stops_part_sentences_and_commas_or_conjunctions_part_clauses(language, text, expected):
    assert clauses(text, language) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "It costs £1,200.50 (inc. VAT) today"),
        ("en", "It takes between 2 and 4 hours"),
        ("fr", "Comptez 4,80 € par personne et par mois"),
        ("fr", "Il dure une heure et demie"),
    ],
)
def test_nothing_inside_a_figure_or_a_range_parts_a_clause(language, text):
    assert clauses(text, language) == [[text]]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The rent is £900 and the deposit is £950."),
        ("en", "rent £900 deposit £950"),
        ("en", "£900 in rent, £950 as a deposit"),
        ("fr", "Loyer de 900 €, dépôt de garantie de 950 €."),
        ("fr", "900 € de loyer 950 € de caution"),
    ],
)
def test_each_figure_takes_the_words_that_speak_of_it(language, text):
    assert [one.near & {"@rent", "@deposit"} for one in figures(text, language)] == [{"@rent"}, {"@deposit"}]


@pytest.mark.parametrize(
    ("language", "text", "per", "bound"),
    [
        ("en", "The annual salary is £34,000", {"@year"}, None),
        ("en", "5 hours of meeting room each month", {"@month"}, None),
        ("en", "400 edited photos at most.", set(), Bound("max")),
        ("en", "The minimum basket is £20", set(), Bound("min")),
        ("fr", "Le loyer mensuel est de 900 €", {"@month"}, None),
        ("fr", "Le plafond est de 500 €", set(), Bound("max")),
        ("en", "We meet weekly, and entry is £5", set(), None),
        ("fr", "Le bilan est annuel. Il coûte 90 €", set(), None),
    ],
)
def test_a_qualifier_reaches_across_its_own_clause_and_no_further(language, text, per, bound):
    assert [(one.per, one.bound) for one in figures(text, language)] == [(per, bound)]


@pytest.mark.parametrize(
    ("language", "text", "negated"),
    [
        ("en", "We are closed on Monday", True),
        ("en", "Monday is our day off", True),
        ("en", "Not for under-16s", True),
        ("en", "No queues, open on Monday", False),
        ("fr", "Ouvert sauf le lundi", True),
        ("fr", "Ouvert le lundi", False),
    ],
)
def test_a_denial_negates_the_figure_of_its_clause(language, text, negated):
    assert [one.negated for one in figures(text, language)] == [negated]
