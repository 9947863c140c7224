import gc
import weakref

import pytest

from arbitre import ArbitreError, Brief, check
from arbitre.checks import MAX_CHARACTERS
from arbitre.checks.facts import index_of

FIELDS = Brief(
    facts="Nimbus: £89 a month",
    must_include=["Nimbus"],
    must_avoid=["cheap"],
    fields={"title": {"characters": [0, 20]}, "body": {"must_include": ["month"]}},
)


def summary(verdict):
    return [(finding.rule, finding.field) for finding in verdict.findings]


@pytest.mark.parametrize("text", ["", " \n"])
def test_an_empty_text_is_an_error_whatever_the_severities(text):
    verdict = check(text, Brief(facts="tea", severity={"length": "off"}))
    assert not verdict.passed
    assert summary(verdict) == [("length", None)]


def test_length_says_how_many_words_to_remove():
    (finding,) = check("one more cup of tea", Brief(facts="tea", words=(1, 3))).findings
    assert finding.message == "5 words, the brief asks for 1 to 3: remove 2 words"


@pytest.mark.parametrize(("level", "severities"), [("error", ["error"]), ("warning", ["warning"]), ("off", [])])
def test_the_brief_sets_a_rules_severity(level, severities):
    verdict = check("**Tea**", Brief(facts="tea", severity={"format": level}))
    assert [finding.severity for finding in verdict.findings] == severities
    assert verdict.passed == (level != "error")


def test_findings_and_evidence_name_their_field():
    verdict = check({"title": "Nimbus, so cheap and so long", "body": "£89 a month"}, FIELDS)
    assert summary(verdict) == [("length", "title"), ("forbidden", "title")]
    assert [evidence.field for evidence in verdict.evidence] == ["body"]


def test_the_briefs_mention_may_stand_in_any_field_and_a_fields_only_in_its_own():
    assert check({"title": "Hello", "body": "Nimbus by the month"}, FIELDS).passed
    assert summary(check({"title": "This month", "body": "Hello"}, FIELDS)) == [("mention", "body"), ("mention", None)]


@pytest.mark.parametrize("text", ["...", "— ! —", "🙂", "\u200b"])
def test_a_text_with_no_letter_or_digit_is_empty(text):
    assert [one.message for one in check(text, Brief(facts="tea", language="en")).errors] == [
        "the text is empty: write it"
    ]


def test_the_facts_themselves_are_faithful():
    facts = "organic: no\nopen mar-sam, 1.200 kg"
    assert check(facts, Brief(facts=facts, language="en")).findings == ()


def test_a_missing_field_is_an_error():
    assert summary(check({"body": "Nimbus by the month"}, FIELDS)) == [("length", "title")]


@pytest.mark.parametrize(
    ("text", "brief", "message"),
    [
        ("text", FIELDS, r"has fields \(title, body\)"),
        ({"titel": "x"}, FIELDS, "Did you mean 'title'"),
        ({"title": 3}, FIELDS, "must be a string, got int"),
        ({"title": "x"}, Brief(facts="tea"), "expected a string"),
        ("text", {"facts": "tea"}, "expected a Brief"),
        pytest.param("x" * (MAX_CHARACTERS + 1), Brief(facts="tea"), "longer than 200,000", id="long"),
        pytest.param("7, " * 5001, Brief(facts="tea"), "more than 5,000 figures", id="figures"),
    ],
)
def test_bad_input_names_its_cause(text, brief, message):
    with pytest.raises(ArbitreError, match=message):
        check(text, brief)


@pytest.mark.parametrize("is_enabled", [True, False])
def test_a_check_leaves_the_cycle_collector_as_it_was(is_enabled):
    try:
        gc.enable() if is_enabled else gc.disable()
        check("It costs £9.", Brief(facts="£9"))
        assert gc.isenabled() is is_enabled
    finally:
        gc.enable()


def test_of_large_briefs_only_the_latest_stays_in_memory():
    first, second = (Brief(facts=f"Made in {town}. Lift: no. " + "word " * 5000) for town in ("Leeds", "York"))
    check("Made in Bath, with a lift.", first)
    index = weakref.ref(index_of(first))
    check("Made in Bath, with a lift.", second)
    gc.collect()
    assert index() is None
