import re
from pathlib import Path

import pytest

from arbitre import ArbitreError, Brief

EXPECTED = Brief(facts="Café à 4,80 €", words=(80, 130), must_include=["Élise"])
YAML = "facts: Café à 4,80 €\nwords: [80, 130]\nmust_include: [Élise]\n"


def load(text, name="brief.yaml", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return Brief.load(name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("brief.YML", YAML),
        ("brief.yaml.txt", YAML),
        ("brief.yaml", "---\nFacts: |\n  Café à 4,80 €\nWords: [80,130]\nMust include: Élise\n---\n"),
        ("brief.yaml", YAML.replace("[80, 130]", "80-130")),
        ("brief.json", '{"facts": "Café à 4,80 €", "words": [80, 130], "must_include": ["Élise"]}'),
        ("brief.toml", 'facts = "Café à 4,80 €"\nwords = [80, 130]\nmust_include = ["Élise"]'),
        ("brief.md", "---\nwords: [80, 130]\nmust_include: [Élise]\n---\n\nCafé à 4,80 €\n"),
    ],
)
def test_every_format_gives_the_same_brief(name, text):
    assert load(text, name) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
def test_a_brief_saved_on_windows_reads_the_same(encoding):
    assert load(YAML.replace("\n", "\r\n"), encoding=encoding) == EXPECTED


def test_plain_text_is_all_facts():
    assert load("words: 12\n", "notes.txt") == Brief(facts="words: 12")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("brief.json", '{"facts": {"version": 3.10, "tag": "#luna"}}'),
        ("brief.toml", 'facts = {version = 3.10, tag = "#luna"}'),
        ("brief.yaml", "facts:  #the product\n  version: 3.10\n  tag: #luna"),
    ],
)
def test_a_last_zero_and_a_hashtag_are_kept(name, text):
    assert load(text, name).facts == {"version": "3.10", "tag": "#luna"}


def test_forbidden_terms_need_no_brackets():
    assert load("facts: x\nmust_avoid: leader, best; 9,99").must_avoid == ("leader", "best", "9,99")


def test_yaml_s_surprises_change_no_fact():
    text = "facts:\n  remote: no\n  length: 1:30\n  code: 007\n  a: 4,80\n  b: 4.80\n  c: [4,80 €, 5 €]\n  d: Suite #4"
    brief = load(text + "\n  e: 89 € # ask Paul\nseverity: {format: off}\nmust_avoid: [no]")
    assert brief.facts == {
        "remote": "no",
        "length": "1:30",
        "code": "007",
        "a": "4,80",
        "b": "4.80",
        "c": ["4,80 €", "5 €"],
        "d": "Suite #4",
        "e": "89 €",
    }
    assert (brief.severity, brief.must_avoid) == ({"format": "off"}, ("no",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("facts: Prix : 89 €", "brief.yaml:1: not valid YAML"),
        ("facts: {prix: 4,80}", "Put a number such as 4,80 in quotes"),
        ("facts: a\nfacts: b", "brief.yaml:2: the key 'facts' appears twice"),
        ("facts: |\n  Tern\n  words: [80, 130]", "the key 'words' stands among the facts"),
        ("facts:\n  name: Tern\n  must_avoid: [best]", "the key 'must_avoid' stands among the facts"),
        ("{\\rtf1 facts}", "not a text file"),
        ("Just some notes", "use a .txt file"),
        ("facts: " + "[" * 60 + "]" * 60, "nested more than 40 levels"),
        ("facts: " + "[" * 500_000, "nest"),
        ("facts: &a [*a]", "refers to nothing"),
        ("a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)), "aliases expanded"),
        ("facts: " + "x" * 4_000_000, "larger than the limit"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_names_the_place_and_the_fix(text, message):
    with pytest.raises(ArbitreError, match=re.escape(message)):
        load(text)
