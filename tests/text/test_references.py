import pytest

from arbitre.text.lexicon import lexicon
from arbitre.text.parser import parse
from arbitre.text.references import same_phone


def references(text, language):
    return [(one.kind, one.key) for one in parse(text, lexicon(language)).references]


@pytest.mark.parametrize(
    ("language", "text", "kind", "key"),
    [
        ("en", "See https://www.Example.com/shop/.", "url", "example.com/shop"),
        ("en", "Write to Hello@example.com.", "email", "hello@example.com"),
        ("en", "Follow @fell_way!", "handle", "@fell_way"),
        ("en", "Call 020 7946 0123", "phone", "02079460123"),
        ("en", "Call +44 (0)20 7946 0123", "phone", "+442079460123"),
        ("en", "the XR-500 model", "code", "xr500"),
        ("en", "with promo code WELCOME", "promo", "welcome"),
        ("en", "certified to ISO 9001", "standard", "iso9001"),
        ("en", "EPC rating: B", "grade", "energy/B"),
        ("fr", "Voir example.fr, dès demain", "url", "example.fr"),
        ("fr", "Tél. 02.61.91.40.12", "phone", "0261914012"),
        ("fr", "au 0033 2 61 91 40 12", "phone", "+33261914012"),
        ("fr", "Réf. MV-CH-2207", "code", "mvch2207"),
        ("fr", "code promo : BIENVENUE", "promo", "bienvenue"),
        ("fr", "norme EN 1078", "standard", "en1078"),
        ("fr", "classe énergie A++", "grade", "energy/A++"),
    ],
)
def test_a_reference_has_its_kind_and_one_key_however_it_is_written(language, text, kind, key):
    assert references(text, language) == [(kind, key)]


@pytest.mark.parametrize(
    ("language", "text"), [("en", "Call 020 7946 0123 about ISO 9001"), ("fr", "Voir example.fr/offre-2027")]
)
def test_the_digits_of_a_reference_are_no_figure(language, text):
    assert parse(text, lexicon(language)).figures == []


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "B2B sales with less CO2"),
        ("en", "Use your code at the till"),
        ("en", "NOW USE YOUR CARD"),
        ("en", "It ends.Then it starts"),
        ("en", "3 tickets @ £5"),
        ("fr", "ouvert en 2027"),
        ("fr", "OUVERTURE EN 2027"),
        ("fr", "le 01.03.2027"),
        ("fr", "1 200 000 000 €"),
        ("fr", "27 m2"),
    ],
)
def test_common_words_dates_and_amounts_are_no_references(language, text):
    assert references(text, language) == []


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("+33261914012", "0261914012", True),
        ("02079460123", "+442079460123", True),
        ("+33261914012", "0361914012", False),
        ("+33261914012", "+32261914012", False),
    ],
)
def test_a_phone_number_is_the_same_with_or_without_its_country(one, other, same):
    assert same_phone(one, other) is same
