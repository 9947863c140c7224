from decimal import Decimal

import pytest

from arbitre.text.lexicon import lexicon
from arbitre.text.parser import parse
from arbitre.text.types import Date, Firmness


def figures(text, language):
    return [one for one in parse(text, lexicon(language)).figures if one.firmness > Firmness.IMPLIED]


def amount(figure):
    number, unit, _ = figure.values[0]
    return number, unit and unit.name


@pytest.mark.parametrize(
    ("language", "text", "low", "high", "unit"),
    [
        ("en", "5 to 20 seats", 5, 20, None),
        ("en", "between 2 and 4 hours", 2, 4, "hour"),
        ("en", "one to three days", 1, 3, "day"),
        ("en", "£10-15", 10, 15, "sterling"),
        ("en", "£28-32k", 28_000, 32_000, "sterling"),
        ("en", "9am-5pm", 9 * 3600, 17 * 3600, "clock"),
        ("fr", "de 10 à 15 €", 10, 15, "euro"),
        ("fr", "entre 3 et 5 kg", 3, 5, "kilogram"),
        ("fr", "32-36 k€", 32_000, 36_000, "euro"),
        ("fr", "deux à trois semaines", 2, 3, "week"),
    ],
)
def test_the_ends_of_a_range_share_the_unit_that_is_written_once(language, text, low, high, unit):
    assert [(one.edge, *amount(one)) for one in figures(text, language)] == [("min", low, unit), ("max", high, unit)]


@pytest.mark.parametrize(("language", "text"), [("en", "3 May to 7 June 2027"), ("fr", "du 3 mai au 7 juin 2027")])
def test_a_range_of_dates_shares_its_year(language, text):
    found = [(one.edge, one.values[0]) for one in figures(text, language)]
    assert found == [("min", Date(2027, 5, 3)), ("max", Date(2027, 6, 7))]


@pytest.mark.parametrize(
    ("language", "text", "numbers", "unit"),
    [
        ("en", "180 x 90 cm", [180, 90], "centimetre"),
        ("en", "4 by 3 metres", [4, 3], "metre"),
        ("en", "6, 12 or 24 months", [6, 12, 24], "month"),
        ("fr", "40 × 30 × 20 mm", [40, 30, 20], "millimetre"),
        ("fr", "5 ou 10 km", [5, 10], "kilometre"),
    ],
)
def test_sizes_and_lists_share_their_unit_and_have_no_ends(language, text, numbers, unit):
    found = figures(text, language)
    assert [(one.edge, *amount(one)) for one in found] == [(None, number, unit) for number in numbers]
    assert {one.series for one in found} == {tuple(found)}


@pytest.mark.parametrize(
    ("language", "text", "number", "measures"),
    [
        ("en", "rated 4.8/5", "4.8", "mark out of 5"),
        ("en", "9 out of 10", "9", "mark out of 10"),
        ("en", "3 in 4", "75", "share"),
        ("fr", "noté 17/20", "17", "mark out of 20"),
        ("fr", "3 clients sur 4", "75", "share"),
    ],
)
def test_a_mark_or_a_ratio_is_one_figure(language, text, number, measures):
    (figure,) = figures(text, language)
    assert (figure.values[0].number, figure.measures) == (Decimal(number), measures)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "cut from £80 to £60"),
        ("en", "3 bedrooms and 2 bathrooms"),
        ("en", "5 kg to 20 km"),
        ("fr", "passe de 80 € à 60 €"),
        ("fr", "6 bouteilles à 12 €"),
    ],
)
def test_a_price_cut_or_two_unlike_figures_are_no_range(language, text):
    assert [one.edge for one in figures(text, language)] == [None, None]


def test_a_huge_number_before_a_time_is_no_hour():
    number, time = figures(f"{'9' * 60} to 16:30", "en")
    assert (number.measures, time.measures, number.edge) == ("count", "clock", None)
