from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arbitre import ArbitreError, calculate
from arbitre.tools.expression import CalculationError


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0,1 + 0,2", "0.3"),
        ("4/2", "2"),
        ("1/3*3", "1"),
        ("9007199254740993/1", "9007199254740993"),
        ("123456789012345678901234567890 * 10 + 0.5", "1234567890123456789012345678900.5"),
        ("2 + 3 * 4", "14"),
        ("[2 + 3] × 4", "20"),
        ("10 − 4 ÷ 8", "9.5"),
        ("12,5 x 4 =", "50"),
        ("-7 // 2", "-4"),
        ("3*+6 + -.5", "17.5"),
        ("-2**2", "-4"),
        ("2^3^2", "512"),
        ("2**-2", "0.25"),
        ("5² + 2³", "33"),
        ("1.5e3", "1500"),
        (" 007+1", "8"),
        ("1 200 + 3", "1203"),
        ("1\u202f234\u00a0567,5 * 2", "2469135"),
        ("1.200 + 3", "4.2"),
        ("1,200.50 + 1.200,50 + 1,000,000", "1002401"),
        ("0,125 * 8", "1"),
        ("0 * -1", "0"),
        ("20%", "0.2"),
        ("15 % de 240", "36"),
        ("240 * 15%", "36"),
        ("1490 - 10 %", "1341"),
        ("100 + 10% + 10%", "121"),
        ("10% + 5%", "0.15"),
        ("200 * (1 + 20%)", "240"),
        ("mean(12, 15, 18)", "15"),
        ("mean(12,15,18)", "15"),
        ("Moyenne(11,5 ; 14)", "12.75"),
        ("mean(11,5, 14)", "12.75"),
        ("sum(1 200, 300)", "1500"),
        ("max(1,5) + min(-1,-2)", "3"),
        ("round(2.5) + round(-0.5)", "2"),
        ("round(2.675,2)", "2.68"),
        ("round((12,5 + 3) / 2,1)", "7.8"),
        ("round(1250; -2)", "1300"),
        ("round(1000 * 1.004167**360, 2)", "4468.28"),
    ],
)
def test_the_value_is_exact_and_plainly_written(expression, value):
    assert str(calculate(expression)) == value


@pytest.mark.parametrize(
    ("expression", "value"),
    [("2/3", "0.666666666667"), ("-100/7", "-14.285714285714"), ("1/3000", "0.000333333333333")],
)
def test_endless_decimals_are_rounded_half_up_to_twelve_digits(expression, value):
    assert calculate(expression) == Decimal(value)


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("", "empty"),
        (12, "must be text"),
        ("True + 1", "“True” is not a number"),
        ("__import__('os')", "is not a number"),
        ("pi", "“pi” is not a number"),
        ("0x10", "not a decimal number"),
        ("1.2.3", "not a decimal number"),
        ("1_0", "not expected"),
        ("2 #+3", "not expected"),
        ("1 2", "not expected"),
        ("max(1|2)", "not expected"),
        ("٣ + 1", "not expected"),
        ("(1 + 2", "stops too early"),
        ("1,200 * 3", "thousands or decimals"),
        ("round(2,5)", "may mark decimals"),
        ("round(1; 2; 3)", "round takes"),
        ("round(1.5; 1e9)", "round takes"),
        ("10 % 3", "not a remainder"),
        ("2 ** 0.5", "whole number"),
        ("1/0", "by zero"),
        ("1 // (2 - 2)", "by zero"),
        ("0 ** -1", "by zero"),
        ("9**9**9", "too large"),
        ("1e999999", "too large"),
        ("1e-999", "too large"),
        ("1.0000001 ** 19000", "too large"),
        ("9" * 400, "too large"),
        ("1+" * 1100 + "1", "longer than"),
        ("(" * 250 + "1" + ")" * 250, "nested"),
        ("1^" * 250 + "1", "nested"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_not_bounded_arithmetic_gets_a_typed_error(expression, cause):
    with pytest.raises(ArbitreError, match=cause):
        calculate(expression)


def test_an_error_can_be_said_in_french():
    with pytest.raises(CalculationError) as raised:
        calculate("1/0")
    assert raised.value.say("fr") == "Une division par zéro n'a pas de résultat."


@given(st.lists(st.decimals(-1000, 1000, places=2), min_size=3, max_size=3), st.sampled_from(".,"))
def test_it_agrees_with_fractions_whatever_the_decimal_mark(numbers, mark):
    a, b, c = map(Fraction, numbers)
    assert Fraction(calculate("{} - {} * {} / 8".format(*numbers).replace(".", mark))) == a - b * c / 8


@given(st.lists(st.sampled_from([*"0129 .,;()+-*/%^e²", "**", "mean(", "round(", "000"]), max_size=12))
def test_any_input_gives_a_finite_value_or_a_typed_error(pieces):
    try:
        outcome = calculate("".join(pieces)).is_finite()
    except CalculationError as error:
        outcome = error.say("fr") != str(error)
    assert outcome


@pytest.mark.parametrize("expression", ["sum(1,000,2,000)", "mean(1,200,2,500)", "max(100,000,3)", "1,000,2,000"])
def test_commas_that_may_mark_thousands_do_not_separate_values(expression):
    with pytest.raises(CalculationError, match="may mark thousands or separate values"):
        calculate(expression)
