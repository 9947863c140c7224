from pathlib import Path

import pytest

from arbitre import ArbitreError, Brief

CLEAN = Brief(facts={"site": "https://a.example/#top, ]", "prix": "4,80\u00a0€"}, must_include=["Tern"], language="fr")
YAML = 'language: fr\nfacts:\n  site: "https://a.example/#top, ]"\n  prix: 4,80\u00a0€\nmust_include:\n  - Tern\n'


def load(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Brief.load(name)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("b.yaml", f"\n```yaml\n{YAML}```\n"),
        ("b.md", f"```\n---\n{YAML}---\n```"),
        ("b.yaml", YAML.replace("  ", "\t")),
        ("b.yaml", YAML.replace("  ", "\u00a0\u00a0").replace(": ", ":\u00a0").replace("- ", "-\u00a0")),
        ("b.yaml", YAML.replace("Tern", "“Tern”")),
        (
            "b.json",
            '// mine\n{"language": "fr", /* , */ "must_include": ["Tern",],\n'
            '"facts": {"site": "https://a.example/#top, ]", "prix": "4,80\u00a0€",},}',
        ),
        (
            "b.toml",
            'language =\u00a0"fr"\nmust_include = ["Tern"]\n'
            '[facts]\nsite = "https://a.example/#top, ]"\nprix\u00a0= "4,80\u00a0€"',
        ),
    ],
)
def test_a_brief_that_was_pasted_or_edited_by_hand_reads_like_a_clean_one(name, text):
    assert load(name, text) == CLEAN


def test_a_fault_keeps_its_line_number():
    with pytest.raises(ArbitreError, match=r"b\.json:4: not valid JSON"):
        load("b.json", '```json\n/* one\ntwo */\n{"facts": nope}\n```')


def test_tabs_mixed_with_spaces_are_not_guessed_at():
    with pytest.raises(ArbitreError, match="Indent with spaces"):
        load("b.yaml", "facts:\n  size:\n\twidth: 3\n")
