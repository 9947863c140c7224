"""Fields that are lists, or that have a language of their own, through the whole loop."""

import pytest

import arbitre
from arbitre import Brief
from arbitre.workshop import prompts
from tests.offer import PASS, script

FACTS = "Bouilloire Tern en acier. Elle contient 0,9 litre et coûte 89 €."
FIELDS = {"points": {"items": 2}, "title_en": {"language": "en"}}
BRIEF = Brief(facts=FACTS, language="fr", fields=FIELDS)
POINTS = ["Corps en acier", "Contient 0,9 litre"]
TITLE = "The Tern kettle in steel, with 0.9 litres for your tea"
DRAFT = {"points": "\n".join(POINTS), "title_en": TITLE}


@pytest.mark.parametrize(
    "points",
    [
        POINTS,
        ["1. Corps en acier", "2. Contient 0,9 litre"],
        "- Corps en acier\n- Contient 0,9 litre",
        "<ul><li>Corps en acier</li><li>Contient 0,9 litre</li></ul>",
    ],
)
def test_one_call_writes_a_list_and_a_field_in_another_language(provider, points):
    provider.says({"points": points, "title_en": TITLE}, PASS)
    result = arbitre.write(BRIEF, model=provider.spec)
    assert (result.status, result.fields) == ("accepted", DRAFT)
    writer, critic = provider.requests
    asked = writer.schema["properties"]["points"]
    assert (asked["type"].lower(), asked["items"]["type"].lower()) == ("array", "string")
    assert "[points]\nS1: Corps en acier\nS2: Contient 0,9 litre\n[title_en]\nS3: " in critic.user


def test_a_short_list_goes_to_the_reviser_alone_and_the_run_replays(cli):
    model = script(writer=[DRAFT | {"points": POINTS[:1]}], reviser=[{"points": POINTS}], critic=[PASS])
    result = arbitre.write(BRIEF, model=model, trace="trace.jsonl")
    assert ([one.code for one in result.history[0].findings], result.fields) == (["length.few_items"], DRAFT)
    assert (arbitre.audit("trace.jsonl").ok, cli("replay", "--trace", "trace.jsonl").status) == (True, 0)


def test_a_list_that_holds_no_strings_is_asked_again():
    model = script(writer=[DRAFT | {"points": [{"text": "Acier"}]}, DRAFT], critic=[PASS])
    assert arbitre.write(BRIEF, model=model).fields == DRAFT


@pytest.mark.parametrize("points", [POINTS, "• Corps en acier\n• Contient 0,9 litre\n"])
def test_a_given_draft_holds_its_points_one_a_line(points):
    result = arbitre.write(BRIEF, draft=DRAFT | {"points": points}, model=script(critic=[PASS]), trace="trace.jsonl")
    assert (result.status, result.fields, arbitre.audit("trace.jsonl").ok) == ("accepted", DRAFT, True)


@pytest.mark.parametrize(
    ("language", "other", "own", "lines"),
    [
        ("en", "fr", "English", ["[body]\n  Language: English", "[title]\n  Language: French"]),
        ("fr", "en", "français", ["[body]\n  Langue : français", "[title]\n  Langue : anglais"]),
    ],
)
def test_each_role_is_told_each_field_s_language_and_nothing_against_it(language, other, own, lines):
    brief = Brief(facts="Tern", language=language, fields={"body": {}, "title": {"language": other}})
    draft = {"body": "Tern", "title": "Tern"}
    authors = [prompts.for_writer(brief), prompts.for_reviser(brief, draft, ["Shorter."], ["title"])]
    critics = [prompts.for_critic(brief, draft, arbitre.check(draft, brief), judge) for judge in ("arbiter", "critic")]
    for request in authors + critics:
        assert ([line for line in lines if line in request.user], request.user.count(own)) == (lines, 1)
    assert [own in request.system for request in authors] == [False, False]


def test_a_mention_that_any_field_may_hold_goes_to_prose_in_the_brief_s_language():
    fields = {"body_en": {"language": "en"}, "points": {"items": [1, 3]}, "body": {}}
    brief = Brief(facts="Tern, 89 €", language="fr", must_include=["tern.example"], fields=fields)
    texts = arbitre.write(brief, model="builtin").fields
    assert [name for name, text in texts.items() if "tern.example" in text] == ["body"]


@pytest.mark.parametrize(("facts", "is_told"), [("It costs […].", True), ("It costs £5.", False)])
def test_the_writer_is_told_of_the_mask_only_if_the_facts_hold_one(facts, is_told):
    assert ("[…]" in prompts.for_writer(Brief(facts=facts)).system) == is_told
