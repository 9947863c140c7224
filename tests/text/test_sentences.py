import pytest

from arbitre.text.lexicon import lexicon
from arbitre.text.sentences import sentences


def split(text, language):
    return [text[start:end] for start, end in sentences(text, lexicon(language))]


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["We open today.", "Come early!", "Why wait?"]),
        ("en", ["It costs £4.50.", "Order now"]),
        ("en", ["She said “come in.”", "We did."]),
        ("en", ["Bring a coat (it rains.)", "Boots too."]),
        ("en", ["Really?!", "Yes."]),
        ("en", ["Wait…", "There is more."]),
        ("en", ["Open Mon-Fri.", "Call us."]),
        ("en", ["We are at 12 Baker St.", "Call us."]),
        ("en", ["Groups of 8 max.", "£275 a day."]),
        ("en", ["It takes 2 hours, approx.", "Bring water."]),
        ("fr", ["Nous ouvrons.", "Venez tôt !", "Pourquoi attendre ?"]),
        ("fr", ["Il a dit : « Entrez. »", "Nous sommes entrés."]),
        ("fr", ["Existe en taille M.", "Livraison offerte."]),
        ("fr", ["Un budget de 2 M.", "Rien de plus."]),
        ("fr", ["Durée 2 h env.", "20 places."]),
    ],
)
def test_a_sentence_ends_after_its_closing_marks(language, expected):
    assert split(" ".join(expected), language) == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "Ask Dr. Patel today."),
        ("en", "Mr. and Mrs. Jones run the inn."),
        ("en", "We are near St. Albans station."),
        ("en", "Visit St. Ives in May."),
        ("en", "Pick a city, e.g. Leeds."),
        ("en", "It weighs approx. 20 kg."),
        ("en", "It has 2 beds, approx. 70 m² in all."),
        ("en", "It is £45 excl. VAT a month."),
        ("en", "We open at 9 a.m. every day."),
        ("en", "See example.com/a.html for more."),
        ("fr", "Demandez M. Dupont à l'accueil."),
        ("fr", "M. Dupont et Mme. Martin vous attendent."),
        ("fr", "Le Dr. Morel consulte à St. Malo."),
        ("fr", "Comptez env. 20 minutes."),
        ("fr", "Un 3 pièces, env. 70 m², au calme."),
        ("fr", "Ouverture le 15 janv. 2027 à Lyon."),
        ("fr", "Livré le 13.03.2027 pour 1.200 €."),
    ],
)
def test_the_stop_of_an_abbreviation_a_number_or_an_address_ends_nothing(language, text):
    assert split(text, language) == [text]


def test_a_line_break_ends_a_sentence_and_the_space_around_is_left_out():
    assert split("  Our offer \n\n- Free parking\n", "en") == ["Our offer", "- Free parking"]


@pytest.mark.parametrize("text", ["", " \n\n "])
def test_a_blank_text_has_no_sentence(text):
    assert split(text, "en") == []
