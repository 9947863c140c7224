"""`extends`."""

from pathlib import Path

import pytest

from arbitre import ArbitreError, Brief
from arbitre.batch import Template
from arbitre.brief import presets


def load(text, kind=Template):
    Path("own.yaml").write_text(text, encoding="utf-8")
    return kind.load("own.yaml")


def test_own_keys_win_one_by_one_and_hide_adds_up_along_files_that_are_found_from_the_one_that_names_them():
    Path("house").mkdir()
    Path("house/style.yaml").write_text("extends: base.yaml\nvoice: warm\nhide: [b]")
    Path("house/base.yaml").write_text("words: [5, 9]\nvoice: dry\nmust_avoid: [best]\nhide: [a]")
    template = load("extends: house/style.yaml\nwords: [1, 2]\nhide: [c]")
    assert template.keys == {"words": ["1", "2"], "voice": "warm", "must_avoid": ["best"]}
    assert template.terms("hide") == ("a", "b", "c")


def test_own_fields_are_the_only_ones_and_get_the_rules_of_their_name_and_of_their_column():
    template = load("extends: shopify\nfields: {body: {words: [5, 9]}, snippet: {column: seo description}}")
    assert template.keys["fields"] == {
        "body": {"format": "html", "words": ["5", "9"]},
        "snippet": {"format": "plain", "characters": ["0", "320"]},
    }
    assert template.written == {"body": "Description", "snippet": "seo description"}


def test_a_brief_extends_a_preset_too_and_a_shop_s_forbidden_signs_add_up():
    brief = load("extends: merchant\nfacts: A mug\nmust_avoid: [best]", Brief)
    assert (brief.characters, {"best", "£"} <= set(brief.must_avoid)) == ((0, 5000), True)


@pytest.mark.parametrize("name", presets.NAMES)
def test_a_copy_of_a_preset_is_a_template_like_it(name):
    copy = load((presets.FOLDER / f"{name}.yaml").read_text(encoding="utf-8"))
    named = load(f"extends: {name}")
    assert (copy.keys, copy.sheet_keys, copy.may_take_preset) == (named.keys, named.sheet_keys, False)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: shopfy", "Did you mean 'shopify'?"),
        ("extends: own.yaml", "extends itself"),
        ("extends: gone.yaml", "gone.yaml: no such file"),
        ("extends: [shopify]", "extends: expected text"),
        ("fields: {a: {}}\ncolumn: b", "with fields, each has its own"),
    ],
)
def test_a_wrong_base_is_named(text, message):
    with pytest.raises(ArbitreError, match=message):
        load(text)


def test_keys_that_come_from_no_file_cannot_name_one():
    Path("secret.yaml").write_text("voice: private")
    with pytest.raises(ArbitreError, match="only a preset can be named here"):
        Template.of({"extends": "secret.yaml"})
