import datetime
import json
import unicodedata
from decimal import Decimal
from pathlib import Path
from statistics import mean

import pytest
from babel import dates, numbers, units
from hypothesis import given
from hypothesis import strategies as st

from arbitre import Brief, check

LOCALES = st.sampled_from(["en_GB", "en_US", "en_IN", "en_ZA", "fr_FR", "fr_CA", "fr_CH", "fr_BE"])
VALUES = st.integers(1, 10**11).map(lambda cents: Decimal(cents) / 100)
DAYS = st.dates(datetime.date(2001, 1, 1), datetime.date(2050, 12, 1))
WORDS = st.lists(
    st.sampled_from([*"0159.,:/-%€£( \n½é\u0301\u202f", "h", "mai", "deux", "cent", "per", "month", "à", "HT", "12"]),
    max_size=30,
).map("".join)
CORPUS = Path(__file__).parents[2] / "benchmarks/data/copy.jsonl"


def against(fact, text, locale):
    return check(text, Brief(facts=fact, language=locale[:2]))


def supports_only(fact, other, text, locale):
    right, wrong = against(fact, text, locale), against(other, text, locale)
    return (right.findings, len(right.evidence), wrong.passed) == ((), 1, False)


@given(VALUES, LOCALES)
def test_a_number_as_cldr_writes_it_is_its_value_and_no_other(value, locale):
    text = numbers.format_decimal(value, locale=locale)
    assert supports_only({"value": value}, {"value": 3 * value + 7}, text, locale)


@given(VALUES, st.integers(1, 500), LOCALES, st.sampled_from(["EUR", "GBP", "USD", "CHF"]), st.booleans())
def test_a_price_as_cldr_writes_it_is_its_value_to_the_cent(value, cents, locale, currency, named):
    text = numbers.format_currency(value, currency, locale=locale, format_type="name" if named else "standard")
    assert supports_only(f"{value:.2f} {currency}", f"{value + Decimal(cents) / 100:.2f} {currency}", text, locale)


@given(
    st.integers(2, 5000),
    LOCALES,
    st.sampled_from([("kilometer", "km"), ("kilogram", "kg"), ("liter", "l"), ("square-meter", "m2"), ("hour", "h")]),
    st.sampled_from(["long", "short", "narrow"]),
)
def test_a_measure_as_cldr_writes_it_is_its_value_in_its_unit(value, locale, unit, length):
    text = units.format_unit(value, unit[0], length, locale=locale)
    assert supports_only(f"{value} {unit[1]}", f"{value} watts", text, locale)


@given(DAYS, st.integers(1, 300), st.sampled_from(["en_GB", "fr_FR", "fr_CA", "fr_CH"]), st.sampled_from(range(4)))
def test_a_date_as_cldr_writes_it_is_that_day_and_no_other(day, later, locale, width):
    text = dates.format_date(day, ("short", "medium", "long", "full")[width], locale=locale)
    assert supports_only(str(day), str(day + datetime.timedelta(later)), text, locale)


@given(st.times(), LOCALES)
def test_a_time_as_cldr_writes_it_is_that_time_and_no_other(time, locale):
    other = time.replace(hour=(time.hour + 3) % 24)
    assert supports_only(f"{time:%H:%M}", f"{other:%H:%M}", dates.format_time(time, "short", locale=locale), locale)


@given(st.text(max_size=60) | WORDS, st.text(max_size=60) | WORDS, LOCALES)
def test_no_input_raises_and_spans_index_the_text(facts, text, locale):
    verdict = against(f"facts {facts}", text, locale)
    located = [found for found in (*verdict.findings, *verdict.evidence) if found.start is not None]
    assert [text[found.start : found.end] for found in located] == [found.quote for found in located]


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_the_unicode_form_of_a_text_changes_nothing(form):
    written = "Été 😀 : dès 1\u202f200 € TTC le 3 août, jusqu’à 27 m² à côté."
    verdict = against("à partir de 1200 € HT, 3 août, 27 m2", unicodedata.normalize(form, written), "fr")
    quotes = [found.quote for found in (*verdict.findings, *verdict.evidence)]
    assert quotes == [unicodedata.normalize(form, one) for one in ("dès 1\u202f200 € TTC", "3 août", "jusqu’à 27 m²")]


def corpus(*, faulty):
    """Each faulty or faithful row, with its errors."""
    rows = [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]
    return [(row, check(row["text"], Brief(**row["brief"])).errors) for row in rows if bool(row["expect"]) == faulty]


def is_found(quote, text, errors):
    """A fault counts only in its place. A wrong length or a missing mention has none."""
    if quote is None:
        return any(error.start is None for error in errors)
    at = text.index(quote)
    return any(error.start is not None and error.start < at + len(quote) and at < error.end for error in errors)


# These are floors: the checks were built on this corpus, so demanding all of it would reward special cases.
def test_at_least_90_percent_of_the_corpus_s_faults_are_found():
    rows = corpus(faulty=True)
    found = [any(is_found(one["quote"], row["text"], errors) for one in row["expect"]) for row, errors in rows]
    assert mean(found) >= 0.9


def test_at_most_13_percent_of_the_corpus_s_faithful_texts_are_refused():
    assert mean(bool(errors) for _, errors in corpus(faulty=False)) <= 0.13
