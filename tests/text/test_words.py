import unicodedata

import pytest

from arbitre.text.words import find_phrase


@pytest.mark.parametrize(
    ("found", "phrase"),
    [
        ("LE FOURNIL D’ÉLISE", "Le Fournil d'Élise"),
        ("LE FOURNIL D'ELISE", "Le Fournil d'Élise"),
        (unicodedata.normalize("NFD", "Thés\nMiralba"), "thés miralba"),
        ("DPE\u202f: C", "DPE: C"),
        ("clin d'oeil", "clin d’œil"),
    ],
)
def test_a_phrase_is_found_whatever_its_typography(found, phrase):
    assert find_phrase(f"Straße « {found} »", phrase) == (9, 9 + len(found))


@pytest.mark.parametrize(
    ("text", "phrase"), [("a pattern", "tern"), ("Fellway 280", "Fellway 28"), ("Solene", "Solène"), ("tea", " ")]
)
def test_part_of_a_word_or_a_misspelling_is_not_the_phrase(text, phrase):
    assert find_phrase(text, phrase) is None
