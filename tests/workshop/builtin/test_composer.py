import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arbitre
from arbitre import Brief, check
from arbitre.reading.words import count_words
from arbitre.verdict import Finding, Verdict
from arbitre.workshop.builtin import compose

EXAMPLES = Path(__file__).parents[3] / "examples"
DAYPACK = """Product: Fellway 28 daypack
Capacity: 28 L
Weight: 0.9 kg
Fabric: 75% recycled nylon
Price: £79 inc VAT
Warranty: 24 months
Delivery: £3.95, 2-4 working days"""


@pytest.mark.parametrize("example", ["offer", "product"])
def test_the_examples_are_accepted_in_one_round(example):
    result = arbitre.write(Brief.load(EXAMPLES / example / "brief.yaml"), model="builtin")
    assert (result.status, result.rounds) == ("accepted", 1)


def test_the_name_and_the_price_are_kept_when_room_is_short():
    made = compose(Brief(facts=DAYPACK, words=(8, 13)))
    assert (made.text, made.obstacle) == ("Discover the Fellway 28 daypack. The price is £79 including VAT.", None)


@pytest.mark.parametrize("size", [20, 25, 30, 35])
def test_an_exact_length_is_reached_by_choosing_facts(size):
    made = compose(Brief(facts=DAYPACK, words=(size, size)))
    assert (count_words(made.text), made.obstacle) == (size, None)


def test_a_fact_with_a_mention_comes_before_any_other():
    brief = Brief(facts=DAYPACK, characters=(0, 85), must_include=["recycled nylon"])
    assert "made of 75% recycled nylon" in compose(brief).text


@pytest.mark.parametrize(
    ("facts", "mention", "text"),
    [
        ("Prix : 90 €\nDPE : C", "DPE : C", "Le prix est de 90 €. L'annonce porte la mention « DPE : C »."),
        ("Prix : 90 €/mois", "90 €/mois", "Le prix est de 90 €/mois."),
        ("Prix : 90 €", "Rive Claire", "Découvrez Rive Claire. Le prix est de 90 €."),
        ("Prix : 90 €", "rive.example", "Le prix est de 90 €. Pour en savoir plus, rendez-vous sur rive.example."),
    ],
)
def test_a_mention_comes_through_word_for_word(facts, mention, text):
    assert compose(Brief(facts=facts, language="fr", must_include=[mention])).text == text


def test_a_fact_with_a_forbidden_term_is_left_out_with_its_pronoun():
    facts = "We sell tents. The best one sleeps 4 people. It costs £300. We open at 9am."
    assert compose(Brief(facts=facts, must_avoid=["best"])).text == "We sell tents. We open at 9am."


def test_a_frame_that_holds_a_forbidden_term_gives_way_to_another():
    assert compose(Brief(facts="Warranty: 2 years", must_avoid=["last"])).text == "The warranty is 2 years."


def test_a_mention_inside_another_word_does_not_count():
    brief = Brief(facts="The pattern is woven.", must_include=["Tern"], must_avoid=["discover"])
    assert compose(brief).text == "This is Tern. The pattern is woven."


def test_a_wording_that_the_checks_refuse_gives_way_to_the_next(monkeypatch):
    def strict(text, brief):
        start = text.find("lasts")
        return Verdict(
            (Finding("claim", "error", "no", None, start, start + 5, "lasts", code="claim.invented"),)
            if start >= 0
            else ()
        )

    monkeypatch.setattr("arbitre.workshop.builtin.composer.check_stated", strict)
    assert compose(Brief(facts="Warranty: 2 years\nThe paint lasts.\nPrice: £9")).text == (
        "The warranty is 2 years. The price is £9."
    )


def test_thin_facts_are_refused_and_not_padded():
    made = compose(Brief(facts="Prix : 5 €", language="fr", words=(40, 60)))
    assert made.text == "Le prix est de 5 €."
    assert made.obstacle.startswith("les faits ne donnent que 5 mots et le brief en demande au moins 40")


@pytest.mark.parametrize(
    ("language", "facts", "reason"),
    [
        ("fr", DAYPACK, "les faits sont en anglais"),
        ("en", "Le gîte accueille 6 personnes et le ménage est en option.", "the facts are in French"),
    ],
)
def test_facts_in_the_other_language_are_refused(language, facts, reason):
    made = compose(Brief(facts=facts, language=language))
    assert made.text == ""
    assert made.obstacle.startswith(reason)


def test_french_names_do_not_make_a_row_french():
    row = {"name": "Crème de la Mer", "brand": "Maison des Thés", "price": "£20"}
    assert compose(Brief(facts=row, language="en")).obstacle is None


def test_a_range_that_no_sentence_fits_is_named():
    facts = f"We sell {'very ' * 40}big tents."
    assert compose(Brief(facts=facts, words=(15, 20))).obstacle.startswith("no choice of whole sentences")


def test_facts_that_are_all_asides_leave_nothing():
    assert compose(Brief(facts="Job ad please. Keep it short.")).obstacle.startswith("no fact is left")


def test_each_field_gets_its_kind_of_text():
    fields = {"title": {"characters": [0, 60]}, "meta": {"characters": [100, 155]}, "body": {"words": [30, 80]}}
    result = arbitre.write(Brief(facts=DAYPACK, must_include=["fellway.example"], fields=fields), model="builtin")
    assert result.status == "accepted"
    assert result.fields["title"] == "Fellway 28 daypack, 28 L"
    assert result.fields["meta"].startswith("Discover the Fellway 28 daypack. ")
    assert [name for name, text in result.fields.items() if "fellway.example" in text] == ["body"]


def test_a_title_is_drawn_from_prose():
    brief = Brief(facts="Nimbus est une société de maintenance installée à Nantes.", fields={"titre": {}})
    assert compose(brief, "titre").text == "Nimbus, société de maintenance"


PIECES = [
    *(
        "Prix : ",
        "Price: ",
        "- ",
        "\n",
        " / ",
        ", ",
        ". ",
        " ",
        " ",
        "(",
        ")",
        ":",
        "{0}",
        "[a|b]",
        "\\1",
        "\t",
        "\x1b",
    ),
    *("19 €", "£4.50", "2-4 days", "9h-17h", "13/03/2027", "30 min", "max ", "gratuit", "free ", "oui", "no", "-20 %"),
    *("livraison ", "delivery ", "Zorg", "a.example", "ton sobre", "please ", "il ", "it ", "\U000f0001"),
]
NOTES = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
FACTS = NOTES.map("Lot 7\n{}".format) | st.dictionaries(NOTES, NOTES | st.lists(NOTES)).map({"n": 7}.__or__)


@given(FACTS, st.sampled_from(["fr", "en"]))
def test_any_facts_give_a_text_that_passes_or_a_reason_and_no_new_number(facts, language):
    brief = Brief(facts=facts, language=language, words=(0, 60))
    made = compose(brief)
    assert made.obstacle or check(made.text, brief).passed
    given_digits = "".join(re.findall(r"\d", brief.facts_text))
    assert all(number.rstrip("0") in given_digits for number in re.findall(r"\d+", made.text))
    assert compose(brief) == made


@pytest.mark.parametrize(
    ("language", "note"),
    [
        ("fr", "prix d'achat 12 € (confidentiel)"),
        ("fr", "Coût de revient (interne) : 12 €"),
        ("fr", "CONFIDENTIEL - coût de revient 12 €"),
        ("fr", "coût de revient 12 €, à ne pas publier"),
        ("fr", "Le coût de revient est de 12 €. Ne pas diffuser."),
        ("fr", "Interne :\nCoût : 5 €\nTransport : 12 €"),
        ("fr", "Tarif pro : 30 € (achat 12 €, interne)"),
        ("en", "we pay £12 [internal]"),
        ("en", "Trade price: £12; not to be published"),
        ("en", "Trade price: £12 - do not publish"),
        ("en", "Confidential. We pay £12."),
        ("en", "## Internal use only\n- we pay £12"),
        ("en", {"confidential": {"trade price": "£12"}}),
        ("en", {"supplier": {"price": "£12", "confidential": True}}),
        ("en", {"trade price (internal)": "£12"}),
    ],
)
def test_a_fact_marked_confidential_is_left_out(language, note):
    label = {"fr": "Prix", "en": "Price"}[language]
    facts = f"{label}: 30 €\n{note}" if isinstance(note, str) else {label: "30 €"} | note
    text = compose(Brief(facts=facts, language=language)).text
    assert ("30" in text, "12" in text) == (True, False), text


def test_internal_is_no_mark_when_it_describes_something():
    assert "64" in compose(Brief(facts="Prix : 30 €\nMémoire interne : 64 Go", language="fr")).text


@pytest.mark.parametrize(
    ("facts", "reason"), [("Il coûte 30 €.", "ne nomment rien"), ("It costs £30.", "name nothing")]
)
def test_a_pronoun_makes_no_title(facts, reason):
    made = compose(Brief(facts=facts, fields={"title": {}}), "title")
    assert (made.text, reason in made.obstacle) == ("", True)
