"""The language data holds together, including the frames that no other test reaches."""

import re
from collections import Counter

import pytest

from arbitre import languages
from arbitre.workshop.builtin.lexicon import fold, lexicon

CODE_FILTERS = {"subject", "the", "a", "agree", "each", "each_the", "each_when", "list"}
each_language = pytest.mark.parametrize("code", languages.CODES)


@each_language
def test_each_template_uses_only_its_own_groups_and_known_filters(code):
    words = lexicon(code)
    tables = [*words.frames.values(), *(label.frames for label in words.labels.values())]
    filters = CODE_FILTERS | set(words.grammar["rules"])
    for frame in (frame for table in tables for frame in table):
        names = {"value", "label", "it", "e", *map(str, range(1, words.pattern(frame.pattern).groups + 1))}
        for name, used in re.findall(r"\{(\w+):?([\w,]*)\}", " ".join(frame.templates)):
            assert name in names, frame
            assert set(filter(None, used.split(","))) <= filters, frame


@each_language
def test_no_shared_pattern_captures(code):
    words = lexicon(code)
    assert [name for name in words.terms["patterns"] if words.pattern(f"@{name}").groups] == []


@each_language
def test_a_label_has_one_meaning(code):
    names = Counter(name for label in lexicon(code).labels.values() for name in set(map(fold, label.names)))
    assert [name for name, count in names.items() if count > 1] == []


@each_language
def test_a_noun_has_one_class(code):
    nouns = Counter(noun for listed in languages.load(code, "builtin/nouns").values() for noun in listed.split())
    assert [noun for noun, count in nouns.items() if count > 1] == []
