import subprocess
import sys

import pytest

from arbitre.text.subjects import cognate_key, stem


@pytest.mark.parametrize(
    ("one", "other", "language"),
    [("managing", "managers", "en"), ("databases", "database", "en"), ("programmer", "programmation", "fr")],
)
def test_the_forms_of_a_word_share_a_stem(one, other, language):
    assert stem(one, language) == stem(other, language)


def test_words_that_only_start_alike_have_different_stems():
    assert stem("comptabilite", "fr") != stem("comptoir", "fr")


@pytest.mark.parametrize("word", ["rage", "rag", "c++", "k8s"])
def test_a_short_word_or_a_code_is_its_own_stem(word):
    assert stem(word, "fr") == word


@pytest.mark.parametrize(
    ("french", "english"), [("capacite", "capacity"), ("batteries", "battery"), ("tables", "table")]
)
def test_cognates_share_a_key(french, english):
    assert cognate_key(french) == cognate_key(english)


def test_a_check_does_not_load_the_stemmers():
    code = "import arbitre, sys; arbitre.check('2 beds', arbitre.Brief(facts='2 beds')); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "snowballstemmer" not in loaded
