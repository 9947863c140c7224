from decimal import Decimal

import pytest

from arbitre.text.lexicon import lexicon
from arbitre.text.numbers import parse_number, tokenize


def values(text, language):
    return [token.number.value for token in tokenize(text, lexicon(language)) if token.number]


@pytest.mark.parametrize(
    ("text", "with_dot", "with_comma"),
    [
        ("12", "12", "12"),
        ("007", "7", "7"),
        ("1 200", "1200", "1200"),
        ("1'200", "1200", "1200"),
        ("1.200", "1.2", "1200"),
        ("1,200", "1200", "1.2"),
        ("12.5", "12.5", None),
        (".5", "0.5", None),
        ("12,5", None, "12.5"),
        ("0,125", None, "0.125"),
        ("1234,567", None, "1234.567"),
        ("1\u202f200,500", None, "1200.5"),
        ("1,234,567", "1234567", None),
        ("1,200.50", "1200.5", None),
        ("1.200,50", None, "1200.5"),
    ],
)
def test_digits_have_a_value_under_each_decimal_mark_that_fits(text, with_dot, with_comma):
    expected = {mark: Decimal(value) for mark, value in ((".", with_dot), (",", with_comma)) if value}
    assert parse_number(text) == expected


@pytest.mark.parametrize("text", ["", ".", "1,2,3", "13.03.2027", "1,200,50", "12,34,567", "-5", "1e3", "12 €"])
def test_what_is_no_single_number_has_no_reading(text):
    assert parse_number(text) == {}


def test_lakhs_are_read_only_when_asked_for():
    assert parse_number("12,34,567.5", lakhs=True) == {".": Decimal("1234567.5")}


def test_a_reading_keeps_the_precision_that_it_is_written_to():
    assert str(parse_number("4,80")[","]) == "4.80"


@pytest.mark.parametrize(("language", "value"), [("fr", "1200"), ("en", "1.2")])
def test_the_language_chooses_between_two_readings(language, value):
    assert values("1.200", language) == [Decimal(value)]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("twenty and five", "en", [20, 5]),
        ("one hundred and five", "en", [105]),
        ("dix et sept", "fr", [10, 7]),
        ("soixante et onze", "fr", [71]),
    ],
)
def test_and_joins_number_words_only_where_the_language_does(text, language, expected):
    assert values(text, language) == expected
