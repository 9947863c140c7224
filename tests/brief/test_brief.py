import dataclasses
import datetime
import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from arbitre import ArbitreError, Brief
from arbitre.brief import brief as module
from arbitre.brief import entries, identity, parts, saved

NESTED = st.recursive(
    st.integers(-(10**9), 10**9) | st.floats(-1e9, 1e9) | st.text(min_size=1).filter(str.strip),
    lambda inner: st.lists(inner, min_size=1, max_size=3) | st.dictionaries(st.text(), inner, min_size=1, max_size=3),
)


def test_only_facts_are_required():
    brief = Brief(facts="Livraison en 2 jours")
    assert (brief.language, brief.pass_mark, brief.format, brief.words) == ("fr", 4, "plain", None)


def test_nested_facts_are_laid_out_as_indented_lines():
    facts = {"price_eur": Decimal("4.8"), "from": datetime.date(2027, 3, 1), "sizes": ["S", {"w": 2}], "none": None}
    assert Brief(facts=facts).facts_text == "price_eur: 4.8\nfrom: 2027-03-01\nsizes:\n  - S\n  -\n    w: 2"


@given(NESTED)
def test_each_entry_points_at_its_value_and_a_saved_brief_comes_back_whole(facts):
    brief = Brief(facts=facts, words=[1, 5], fields={"title": {"must_include": "x"}}, severity={"claim": "off"})
    for entry in entries(brief):
        written = brief.facts_text[entry.start : entry.end]
        assert entry.value == (written if isinstance(entry.value, str) else float(written))
    assert Brief(**saved(brief)) == brief


def test_a_field_inherits_what_it_leaves_out_but_not_the_mentions():
    fields = {"title": {"characters": [0, 60], "must_avoid": ["b"]}, "body": None}
    found = parts(Brief(facts="x", words=[5, 9], must_include=["m"], must_avoid=["a"], fields=fields))
    assert (found["title"].words, found["title"].must_avoid) == (None, ("a", "b"))
    assert (found["body"].words, found["body"].must_include) == ((5, 9), ())


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"facts": " "}, "facts: missing or empty"),
        ({"must_includes": ["x"]}, "unknown key 'must_includes'. Did you mean 'must_include'?"),
        ({"words": [130, 80]}, "the minimum, 130, is above the maximum, 80"),
        ({"words": 100}, "expected [min, max]"),
        ({"words": [1.5, 9]}, "expected a whole number"),
        ({"language": "de"}, "Use one of: en, fr"),
        ({"pass_mark": True}, "pass_mark: expected a whole number from 1 to 5"),
        ({"severity": {"figures": "off"}}, "Did you mean 'figure'?"),
        ({"must_include": [{"DPE": "C"}]}, "put text that holds ': '"),
        ({"fields": {"title": {"chars": [0, 9]}}}, "fields.title: unknown key 'chars'"),
        ({"version": 2}, "Upgrade arbitre"),
        ({"facts": {"a": {1, 2}}}, "facts.a: a set is no fact"),
        ({"facts": "x" * 1_000_001}, "longer than 1,000,000 characters"),
    ],
)
def test_a_wrong_value_names_its_key_and_the_fix(keys, message):
    with pytest.raises(ArbitreError, match=re.escape(message)):
        Brief(**{"facts": "x"} | keys)


def test_facts_that_hold_themselves_are_refused():
    loop = {}
    loop["again"] = loop
    with pytest.raises(ArbitreError, match="nested more than 40 levels"):
        Brief(facts=loop)


def test_a_key_at_its_default_changes_no_identity(monkeypatch):
    keys = {"facts": {"b": 1, "a": 2}, "fields": {"title": {"words": [1, 5]}}}
    before = identity(Brief(**keys))
    assert identity(Brief(**keys | {"facts": {"a": 2, "b": 1}}, pass_mark=4, format="plain", must_avoid=[])) == before
    assert identity(Brief(**keys, pass_mark=3)) != before

    later = dataclasses.make_dataclass("Field", [("items", tuple, ())], bases=(module.Field,), frozen=True)
    monkeypatch.setattr(module, "Field", later)
    monkeypatch.setattr(module, "KEYS", (*module.KEYS, "later"))
    monkeypatch.setattr(Brief, "later", (), raising=False)
    assert identity(Brief(**keys)) == before
    monkeypatch.setattr(Brief, "later", ("set",))
    assert identity(Brief(**keys)) != before


def test_a_brief_without_the_later_keys_has_the_identity_that_the_first_release_gave_it():
    brief = Brief(facts={"price": "£9"}, must_include=["Tern", "H/F"], fields={"title": {"words": [1, 5]}})
    assert identity(brief) == (
        '{"facts": {"price": "\\u00a39"}, "fields": {"title": {"characters": null, "format": null, "must_avoid": [], '
        '"must_include": [], "task": "", "words": [1, 5]}}, "format": "plain", "language": "en", '
        '"must_include": ["Tern", "H/F"], "pass_mark": 4, "version": 1}'
    )


@pytest.mark.parametrize(
    ("keys", "is_same"),
    [
        ({"sheet_choices": {"Wood": ["oak", "elm"]}}, True),
        ({"language_guessed": True}, True),
        ({"choices": {"Wood": ["oak", "elm"]}}, False),
        ({"allow": ["Etsy"]}, False),
        ({"must_state": ["Wood"]}, False),
    ],
)
def test_what_a_user_sets_is_in_the_identity_and_the_circumstances_are_only_saved(keys, is_same):
    plain, brief = (Brief(facts={"Wood": "oak"}, language="en", **more) for more in ({}, keys))
    assert (identity(brief) == identity(plain), saved(brief)) == (is_same, saved(plain) | keys)


@pytest.mark.parametrize(("given", "limits"), [(5, (5, 5)), ("5", (5, 5)), ([3, 5], (3, 5)), ("3-5", (3, 5))])
def test_a_field_s_items_and_language_are_read_and_saved(given, limits):
    brief = Brief(facts="Mug", fields={"points": {"items": given, "language": "French"}})
    assert (brief.fields["points"].items, brief.fields["points"].language) == (limits, "fr")
    assert Brief(**saved(brief)) == brief


@pytest.mark.parametrize(
    "keys",
    [{"items": 0}, {"items": True}, {"items": "many"}, {"items": [5, 3]}, {"language": "de"}, {"column": {"a": 1}}],
)
def test_a_wrong_value_of_a_field_names_its_key(keys):
    with pytest.raises(ArbitreError, match=f"^fields.points.{next(iter(keys))}: "):
        Brief(facts="Mug", fields={"points": keys})


def test_a_field_s_column_is_in_no_identity_and_its_items_and_language_are():
    def of(**keys):
        return identity(Brief(facts="Mug", fields={"body": keys}))

    assert of() == of(column="Body (HTML)")
    assert len({of(), of(items=5), of(language="fr")}) == 3
    assert ("items" in of(), of().count("language")) == (False, 1)
