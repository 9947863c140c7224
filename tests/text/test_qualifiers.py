import pytest

from arbitre.text.lexicon import lexicon
from arbitre.text.parser import parse
from arbitre.text.types import Bound, Firmness


def figures(text, language):
    return [one for one in parse(text, lexicon(language)).figures if one.firmness > Firmness.IMPLIED]


@pytest.mark.parametrize(
    ("language", "text", "bound"),
    [
        ("en", "from £55", Bound("min")),
        ("en", "500+ clients", Bound("min")),
        ("en", "more than 500 clients", Bound("min", strict=True)),
        ("en", "no more than 8 people", Bound("max")),
        ("en", "10 kg or less", Bound("max")),
        ("en", "under £20", Bound("max", strict=True)),
        ("en", "about 3 km", Bound("about")),
        ("en", "until 30 June", Bound("max")),
        ("en", "over 12 months", Bound("min", strict=True, loose=True)),
        ("fr", "dès 49 €", Bound("min")),
        ("fr", "plus de 500 clients", Bound("min", strict=True)),
        ("fr", "jusqu'à 8 personnes", Bound("max")),
        ("fr", "12 kg maximum", Bound("max")),
        ("fr", "moins de 26 ans", Bound("max", strict=True)),
        ("fr", "env. 20 minutes", Bound("about")),
        ("fr", "avant le 1er juillet", Bound("max", strict=True)),
    ],
)
def test_a_bound_has_its_side_and_is_part_of_the_figure(language, text, bound):
    (figure,) = figures(text, language)
    assert (figure.bound, figure.span) == (bound, (0, len(text)))


@pytest.mark.parametrize(
    ("language", "text", "basis"),
    [
        ("en", "£45 plus VAT", {"tax": "excluded"}),
        ("en", "£54 (inc. VAT)", {"tax": "included"}),
        ("en", "£30,000 gross", {"pay": "gross"}),
        ("en", "5 working days", {"days": "working"}),
        ("en", "Setup is £90. All prices exclude VAT.", {"tax": "excluded"}),
        ("en", "Setup is £90 inc VAT. All prices exclude VAT.", {"tax": "included"}),
        ("fr", "89 € HT", {"tax": "excluded"}),
        ("fr", "89 € toutes taxes comprises", {"tax": "included"}),
        ("fr", "750 € charges comprises", {"bills": "included"}),
        ("fr", "3 jours ouvrés", {"days": "working"}),
    ],
)
def test_a_basis_says_what_the_amount_includes(language, text, basis):
    assert [one.basis for one in figures(text, language)] == [basis]


@pytest.mark.parametrize(
    ("language", "text", "rates"),
    [
        ("en", "£45 a month", {"@month"}),
        ("en", "£1,200 pcm", {"@month"}),
        ("en", "£12/hour", {"@hour"}),
        ("en", "£9 per user per month", {"@person", "@month"}),
        ("en", "£99 one-off", {"@once"}),
        ("fr", "35 h par semaine", {"@week"}),
        ("fr", "19 € HT/util./mois", {"@person", "@month"}),
        ("fr", "80 € la nuit", {"@night"}),
        ("fr", "45 € la séance", {"@session"}),
    ],
)
def test_a_rate_says_what_the_amount_is_for(language, text, rates):
    (figure,) = figures(text, language)
    assert (figure.per >= rates, figure.span) == (True, (0, len(text)))


@pytest.mark.parametrize(
    ("language", "text"), [("en", "£40 to £60 a month ex VAT"), ("fr", "de 40 à 60 € HT par mois")]
)
def test_what_follows_a_range_qualifies_both_ends(language, text):
    found = [(one.per, one.basis, one.bound) for one in figures(text, language)]
    assert found == [({"@month"}, {"tax": "excluded"}, None)] * 2


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "2 days, max 12 people"),
        ("en", "£20. Monthly plans exist too."),
        ("en", "£20 a great price"),
        ("fr", "6 € la nouvelle édition"),
        ("fr", "20 € par carte bancaire"),
    ],
)
def test_words_that_belong_to_something_else_qualify_nothing(language, text):
    first = figures(text, language)[0]
    assert (first.bound, first.per, first.basis) == (None, set(), {})
