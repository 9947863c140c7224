import pytest

from arbitre import Brief, check


def quotes(term, text, language):
    verdict = check(text, Brief(facts="tea", must_avoid=[term], language=language))
    return [one.quote for one in verdict.findings if one.rule == "forbidden"]


@pytest.mark.parametrize(
    ("term", "found", "language"),
    [
        ("luxe", "LUXE", "fr"),
        ("pas cher", "pas chères", "fr"),
        ("exceptionnel", "exceptionnelles", "fr"),
        ("idéal", "idéaux", "fr"),
        ("guérir", "guérit", "fr"),
        ("detox", "détox", "fr"),
        ("coup de cœur", "coups de coeur", "fr"),
        ("cheap", "cheapest", "en"),
        ("guarantee", "guaranteed", "en"),
        ("luxury", "luxuries", "en"),
        ("world class", "world-class", "en"),
    ],
)
def test_a_forbidden_term_is_found_in_any_inflection(term, found, language):
    assert quotes(term, f"Tea, {found}.", language) == [found]


@pytest.mark.parametrize(
    ("term", "text", "language"),
    [("four", "Le Fournil", "fr"), ("sale", "beurre salé", "fr"), ("man", "many manes", "en"), ("a b", "a. B", "en")],
)
def test_another_word_is_not_the_term(term, text, language):
    assert quotes(term, text, language) == []


@pytest.mark.parametrize("sign", "<>;=#{}€£|")
@pytest.mark.parametrize("listing", [lambda sign: [sign], str, "cheap, {}, best".format])
def test_a_lone_sign_is_found_where_a_reader_sees_it_and_not_in_the_markup(sign, listing):
    def quotes(text, form):
        brief = Brief(facts="Mug 5, at https://a.example/?b=c#d", must_avoid=listing(sign), format=form)
        return [one.quote for one in check(text, brief).findings if one.rule == "forbidden"]

    markup = '<p style="color:#fff;"><a href="https://a.example/?b=c#d">Caf&eacute; d&#39;or</a> {}</p>'
    assert quotes(f"Mug{sign}5", "plain") == [sign]
    assert quotes(markup.format(f"&#{ord(sign)};"), "html") == [f"&#{ord(sign)};"]
