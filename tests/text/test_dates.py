import pytest

from arbitre.text.lexicon import lexicon
from arbitre.text.parser import parse
from arbitre.text.types import Amount, Date, Firmness


def values(text, language):
    """The likeliest value of each figure."""
    return [one.values[0] for one in parse(text, lexicon(language)).figures if one.firmness > Firmness.IMPLIED]


def times(text, language):
    seconds = [int(value.number) for value in values(text, language) if value.measures == "clock"]
    return [f"{one // 3600}:{one // 60 % 60:02}" for one in seconds]


@pytest.mark.parametrize(
    ("language", "text", "dates"),
    [
        ("en", "13 March 2027", [Date(2027, 3, 13)]),
        ("en", "March 13th, 2027", [Date(2027, 3, 13)]),
        ("en", "the first of May", [Date(None, 5, 1)]),
        ("en", "Saturday 13 March", [Date(None, 3, 13, 5)]),
        ("en", "2027-03-13", [Date(2027, 3, 13)]),
        ("en", "04/03/2027", [Date(2027, 3, 4)]),
        ("en", "Sept 2027", [Date(2027, 9)]),
        ("en", "in June", [Date(None, 6)]),
        ("en", "on Mondays", [Date(weekday=0)]),
        ("en", "May 1-31", [Date(None, 5, 1), Date(None, 5, 31)]),
        ("en", "6, 13 and 20 May", [Date(None, 5, 6), Date(None, 5, 13), Date(None, 5, 20)]),
        ("fr", "le 1er août 2027", [Date(2027, 8, 1)]),
        ("fr", "le quatorze juillet", [Date(None, 7, 14)]),
        ("fr", "samedi 13 mars", [Date(None, 3, 13, 5)]),
        ("fr", "15 janv. 2027", [Date(2027, 1, 15)]),
        ("fr", "13.03.2027", [Date(2027, 3, 13)]),
        ("fr", "13/03/27", [Date(2027, 3, 13)]),
        ("fr", "du 3 au 7 mai 2027", [Date(2027, 5, 3), Date(2027, 5, 7)]),
        ("fr", "lun-ven", [Date(weekday=0), Date(weekday=4)]),
    ],
)
def test_a_date_holds_as_much_as_is_written(language, text, dates):
    assert values(text, language) == dates


@pytest.mark.parametrize(
    ("language", "text", "time"),
    [
        ("en", "14:05", "14:05"),
        ("en", "2 pm", "14:00"),
        ("en", "7.30pm", "19:30"),
        ("en", "12 a.m.", "0:00"),
        ("en", "at noon", "12:00"),
        ("en", "half past seven", "7:30"),
        ("en", "quarter to nine", "8:45"),
        ("en", "six o'clock in the evening", "18:00"),
        ("fr", "à 19h30", "19:30"),
        ("fr", "à 9 h", "9:00"),
        ("fr", "à minuit", "0:00"),
        ("fr", "à huit heures du soir", "20:00"),
        ("fr", "à midi et demi", "12:30"),
        ("fr", "à dix heures moins le quart", "9:45"),
    ],
)
def test_a_time_of_day_is_on_the_24_hour_clock(language, text, time):
    assert times(text, language) == [time]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "you may sit in the sun"),
        ("en", "we sat down"),
        ("en", "32/13/2027"),
        ("en", "25:70"),
        ("en", "it lasts 3 hours"),
        ("fr", "vue sur la mer"),
        ("fr", "un jeu de cartes"),
        ("fr", "sept personnes"),
        ("fr", "livré en 48 h"),
    ],
)
def test_words_and_numbers_that_only_look_like_a_date_or_a_time_are_neither(language, text):
    assert [value for value in values(text, language) if value.measures in ("date", "weekday", "clock")] == []


def test_a_count_after_a_month_is_not_its_day():
    assert values("in May 20 people came", "en")[-1] == Amount(20)
