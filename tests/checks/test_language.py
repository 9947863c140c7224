import pytest

from arbitre import Brief, check
from arbitre.brief import saved
from tests.checks.cases import found

FRENCH = "Cette bouilloire est en acier et elle chauffe vite pour le thé du matin."
ENGLISH = "This kettle is made of steel and it boils the water for your tea."


@pytest.mark.parametrize(("language", "text"), [("en", FRENCH), ("fr", ENGLISH)])
def test_a_text_in_the_other_language_is_an_error_even_if_the_facts_are_too(language, text):
    assert found(f"{text} Inox.", text, language) == [("language.other", "error", None)]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "The kettle has a certain je ne sais quoi."),
        ("en", "Come to the Café de la Gare et des Amis."),
        ("fr", "Un must pour le tea time."),
        ("fr", "Steel kettle"),
    ],
)
def test_a_name_a_borrowed_phrase_or_a_few_words_are_no_other_language(language, text):
    assert found("Café de la Gare et des Amis", text, language) == []


def test_a_language_that_nobody_named_is_only_doubted_even_once_the_brief_is_saved():
    brief = Brief(facts=ENGLISH)
    for one in (brief, Brief(**saved(brief))):
        assert [(each.code, each.severity) for each in check(FRENCH, one).findings] == [("language.other", "warning")]


def bilingual(facts, **keys):
    return Brief(facts=facts, fields={"fr": {}, "en": {"language": "en"}}, **keys)


def test_a_field_is_held_to_its_own_language_even_if_the_brief_s_was_guessed():
    brief = bilingual(FRENCH)
    assert check({"fr": FRENCH, "en": ENGLISH}, brief).findings == ()
    [finding] = check({"fr": FRENCH, "en": FRENCH}, brief).findings
    assert (finding.code, finding.severity, finding.field) == ("language.other", "error", "en")
    assert finding.message.endswith("rédigez-le en anglais")


@pytest.mark.parametrize(
    ("english", "wrong"),
    [
        ("Théière Sérénité, €1,299", []),
        ("Théière Sérénité, €1.299", ["€1.299"]),
        ("Twelve cups, from 3 March 2027", []),
        ("Eleven cups, from 3 May 2027", ["Eleven cups", "from 3 May"]),
    ],
)
def test_a_field_s_figures_are_read_in_its_language_whatever_its_names(english, wrong):
    brief = bilingual("Théière Sérénité : 1 299 €, avec 12 tasses. En vente dès le 3 mars 2027.")
    errors = check({"fr": "Théière Sérénité, 1.299 €", "en": english}, brief).errors
    assert [one.quote for one in errors] == wrong


def test_a_forbidden_term_inflects_in_the_field_s_language_and_is_told_in_the_brief_s():
    [finding] = check({"fr": FRENCH, "en": "It is boiling."}, bilingual(FRENCH, must_avoid=["boil"])).findings
    assert (finding.quote, "le brief" in finding.message) == ("boiling", True)
