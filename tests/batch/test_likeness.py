"""Near copies and shared openings among the texts of a batch."""

import os
import random
import subprocess
import sys
from unittest.mock import Mock

import pytest

from arbitre.batch import likeness
from arbitre.batch.likeness import Likeness, Opening, compare

BOTTLE = "The {} bottle in {} keeps drinks cold for {} hours and fits most bags."
CLOSING = (
    " Order before 2 pm for free next-day delivery anywhere in mainland Britain,"
    " and return anything within 30 days if you change your mind."
)
UNLIKE = [
    "A cast iron skillet that sears steak beautifully.",
    "Our lambswool throw is woven in the Borders.",
    "This oak board is kind to knives and handsome enough for the table.",
    "Boil a litre in three minutes flat with the Wren kettle.",
    "Soft from the first wash, this linen apron has two deep pockets.",
]


def copies(*texts):
    return compare(enumerate(texts, 2)).copies


def openings(*starts):
    """Return the openings of texts that begin so, and then differ."""
    texts = (f"{start} {'abcdefghijkl'[at] * 4}." for at, start in enumerate(starts))
    return [(opening.words, opening.rows) for opening in compare(enumerate(texts, 2)).openings]


@pytest.mark.parametrize(
    ("template", "one", "other"),
    [
        (BOTTLE, "Tern|slate|24", "Little Auk|navy|12"),
        ("{} is a {} wool throw, woven in Scotland and priced at £{}.", "Wren|grey|89", "Merlin|rust|120.50"),
        ("La nappe {} en lin {} mesure {} cm et se lave en machine.", "Aubrac|écru|160", "Cantal|bleu|250"),
        ("{} habille votre salon d’un velours {} très doux, pour {} €.", "Orsenne|vert|1 190", "Rivage|rose|349"),
        ("Stainless Steel Insulated Water Bottle With Leakproof Lid For Travel, {} ml, {}", "500|Red", "750|Blue"),
    ],
)
def test_texts_that_differ_by_a_name_a_colour_and_a_figure_are_copies(template, one, other):
    assert copies(template.format(*one.split("|")), *UNLIKE, template.format(*other.split("|"))) == ((2, 8),)


def test_texts_that_only_close_alike_are_no_copies():
    assert copies(*(text + CLOSING for text in UNLIKE)) == ()


def test_capitals_throughout_are_not_taken_for_names():
    one = "A cast iron skillet with a pouring lip and a handle for the oven"
    other = "A merino wool blanket with a fringed edge and a strap for the car"
    assert copies(one.title(), other.title()) == copies(one.upper(), other.upper()) == ()


def test_short_texts_are_copies_only_if_their_words_are_the_same():
    assert copies("Nappe en lin, 160 cm", "Nappe en lin, 250 cm", "NAPPE EN LIN 160 cm.", "Lin", "Lin") == (
        (2, 4),
        (5, 6),
    )


def test_markup_does_not_count():
    shell = '<div class="product copy wide" style="margin: 0 auto; font-family: serif"><p>{}</p></div>'
    assert copies(*map(shell.format, UNLIKE), "A **cast iron** skillet that sears steak&nbsp;beautifully.") == ((2, 7),)


def test_the_largest_group_comes_first():
    assert copies("Lin", "Lin", "Grès", "Grès", "Grès") == ((4, 5, 6), (2, 3))


@pytest.mark.parametrize("texts", [[], ["", " ", "<p></p>", "<p></p>", "…", "…"], UNLIKE])
def test_nothing_is_reported_of_empty_or_unlike_texts(texts):
    assert compare(enumerate(texts)) == Likeness((), ())


@pytest.mark.parametrize(
    ("starts", "words"),
    [
        (["Découvrez notre", "DECOUVREZ NOTRE", "<p>Découvrez <b>notre</b>", "**Découvrez** notre"], "Découvrez notre"),
        (["Introducing the new"] * 4, "Introducing the new"),
        (["Discover Tern,", "Discover Heron,", "Discover Wren,", "Discover the"], "Discover"),
        (["Reed & Fell"] * 4, "Reed & Fell"),
        (["Orsel"] * 4, "Orsel"),
        (["Avec son"] * 4, "Avec son"),
        ([f"# {name}\n\nMeet our" for name in ("Tern 500", "Heron", "Wren", "Auk")], "Meet our"),
    ],
)
def test_a_shared_opening_is_reported_as_first_spelt(starts, words):
    assert openings("Lovely", *starts) == [(words, (3, 4, 5, 6))]


@pytest.mark.parametrize("start", ["The {}", "La {}", "L’{}", "Avec {}", "100 {}"])
def test_an_article_or_a_figure_alone_is_no_opening(start):
    assert openings(*map(start.format, ["Aubrac", "Orsel", "Escale", "Arlo", "Atlas"])) == []


def test_an_opening_needs_five_texts_and_a_large_share():
    assert openings(*["Meet our"] * 4) == []
    texts = ["Meet our kettle."] * 5 + UNLIKE * 4
    assert compare(enumerate(texts)).openings == ()


def test_the_commonest_opening_comes_first():
    assert openings(*["Meet our"] * 4, *["Say hello to"] * 5) == [
        ("Say hello to", (6, 7, 8, 9, 10)),
        ("Meet our", (2, 3, 4, 5)),
    ]


def test_a_whole_batch_may_be_one_group():
    rows = tuple(range(500))
    found = compare((row, BOTTLE.format(f"T{row}", "red", row)) for row in rows)
    assert found == Likeness((rows,), ())
    assert compare((row, f"Meet Tern no. {row}") for row in rows).openings == (Opening("Meet Tern no", rows),)


@pytest.mark.parametrize("own_words", [0, 12])
def test_a_text_is_compared_with_few_others(monkeypatch, own_words):
    agreement = Mock(wraps=likeness._agreement)
    monkeypatch.setattr(likeness, "_agreement", agreement)
    draw = random.Random(0)
    texts = [" ".join("".join(draw.sample("abcdefgh", 6)) for _ in range(own_words)) + CLOSING for _ in range(1000)]
    assert len(copies(*texts)) == (own_words == 0)
    assert 0 < agreement.call_count < 5 * len(texts)


def test_every_process_finds_the_same():
    program = (
        "import random; from arbitre.batch.likeness import compare; draw = random.Random(0);"
        f"print(compare((row, ' '.join(draw.sample({CLOSING.split()}, 20))) for row in range(200)))"
    )
    one, other = (
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert one == other
    assert b"copies=((" in one
