"""The text that is being replaced, as a source."""

import pytest

from arbitre import Brief
from arbitre.batch.sources import fingerprint, read

FLASK = {"Price": "24.00", "Capacity": "750 ml", "Warranty": "5 years", "Material": "linen", "Waterproof": "no"}
NAPPE = {"Prix": "40.00", "Taille": "160 x 40 cm", "Garantie": "5 ans", "Matière": "lin"}


@pytest.mark.parametrize(
    ("facts", "cell", "source"),
    [
        (FLASK, "<p>Keeps drinks cold for 24 hours.</p><p>Only £24!</p>", "Keeps drinks cold for 24 hours."),
        (FLASK, "This 12 cm flask costs <s>£30</s> £19.", "This 12 cm flask costs […]."),
        (FLASK, "A steel flask, yours for 19.99, with 20% off.", "A steel flask, yours for […], with […] off."),
        (FLASK, "Made in Wales. Free delivery on orders over £50.", "Made in Wales."),
        (
            FLASK,
            "A set of 4. Was 25, now only 15! Half price this week. Only 3 left.",
            "A set of 4.\nWas […], now only […]!",
        ),
        (NAPPE, "Lot de 6 serviettes, à 15 seulement. En promo !", "Lot de 6 serviettes, à […] seulement."),
        (FLASK, "A flask that holds 500 ml.", "A flask that holds […]."),
        (FLASK, "It comes with a warranty of 10 years.", "It comes with a warranty of […]."),
        (FLASK, "A soft cotton cover for it. It is waterproof.", "A soft […] cover for it."),
        (NAPPE, "Lavable à 40&nbsp;&deg;C.\\nDès 69,00 €", "Lavable à 40 °C."),
        (NAPPE, "Une belle nappe en coton, garantie 10 ans.", "Une belle nappe en […], garantie […]."),
    ],
)
def test_a_source_keeps_what_it_adds_and_loses_its_prices_and_what_a_column_says_otherwise(facts, cell, source):
    assert read(cell, Brief(facts=facts, language="fr" if "Prix" in facts else "en"), is_priced=True) == source


def test_the_only_price_is_that_of_the_text():
    assert read("It costs £19.", Brief(facts="Mug"), is_priced=False) == "It costs £19."


def test_a_text_is_known_again_under_a_shop_s_markup_but_not_with_a_new_word_or_picture():
    ours = fingerprint("<p>Tea & cake.</p>\n<ul><li>Oak</li></ul>")
    assert fingerprint("<p>Tea &amp; cake.</p>\\n<ul>\\n<li>Oak</li>\\n</ul>") == ours
    assert ours not in map(
        fingerprint, ["<p>Tea & cakes.</p><li>Oak</li>", '<p>Tea & cake.</p><img src="a"><li>Oak</li>']
    )
