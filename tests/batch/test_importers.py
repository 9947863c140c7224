"""The stand-ins for the shops take each shop's export, and refuse a spoilt one."""

import csv
import io
from pathlib import Path

import pytest

from tests.batch.importers import merchant, prestashop, shopify, woocommerce

EXPORTS = Path(__file__).parent / "exports"
READERS = {
    "shopify-old.csv": (shopify, ","),
    "shopify-new.csv": (shopify, ","),
    "woocommerce.csv": (woocommerce, ","),
    "woocommerce-fr.csv": (woocommerce, ","),
    "prestashop.csv": (prestashop, ";"),
    "merchant.tsv": (merchant, "\t"),
}


def held(name):
    return READERS[name][0]((EXPORTS / name).read_bytes())


def imported(name, cells, row=0):
    """Return the shop after importing its export with these cells in one row. `None` drops the column."""
    reader, delimiter = READERS[name]
    with (EXPORTS / name).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file, delimiter=delimiter))
    rows[row] |= cells
    out = io.StringIO()
    header = [column for column, cell in rows[row].items() if cell is not None]
    writer = csv.DictWriter(out, header, delimiter=delimiter, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return reader(out.getvalue().encode(), held(name))


@pytest.mark.parametrize(
    ("name", "count", "key", "fact", "variants"),
    [
        ("shopify-old.csv", 3, "cocotte-morvan", "4,5 L", {"Default Title": "139.00"}),
        ("shopify-new.csv", 3, "wren-throw", "", {"Oatmeal": "89.00", "Rust": "89.00"}),
        ("woocommerce.csv", 3, "12", "24 hours.\r\n\r\nFrom", {"21": "18", "22": "24"}),
        ("woocommerce-fr.csv", 3, "31", "Vosges.\n\nLavable", {"32": "79.90", "33": "109"}),
        ("prestashop.csv", 3, "2", '"la familiale" ; compatible', {}),
        ("merchant.tsv", 5, "HER-10", 'A 10" cast iron', {}),
    ],
)
def test_a_shop_takes_its_own_export(name, count, key, fact, variants):
    products = held(name)
    assert (len(products), products[key].variants) == (count, variants)
    assert fact in products[key].texts["description"]
    assert imported(name, {}) == products


def test_a_row_of_an_image_is_no_variant():
    bottle = held("shopify-new.csv")["tern-bottle"]
    assert bottle.variants == {"500 ml / Slate": "18.00", "750 ml / Slate": "24.00", "750 ml / Moss": "26.00"}
    assert len(bottle.images) == 4


def test_an_absent_column_is_left_alone():
    assert imported("woocommerce.csv", {"Description": None}) == held("woocommerce.csv")


def test_a_feed_declares_a_generated_text():
    cells = {"description": "", "structured_description": 'trained_algorithmic_media:"Steel: 9"" tall."'}
    bottle = imported("merchant.tsv", cells)["TERN-500-SL"]
    assert (bottle.texts["description"], bottle.generated) == ('Steel: 9" tall.', ("description",))
    assert list(bottle.variants) == ["TERN-500-SL", "TERN-750-SL", "TERN-750-MO"]


@pytest.mark.parametrize(
    ("name", "cells", "row", "reason"),
    [
        ("shopify-old.csv", {"status": "accepted"}, 0, "unknown columns"),
        ("shopify-old.csv", {"Option1 Name": None}, 0, "variants are deleted"),
        ("shopify-old.csv", {"Body (HTML)": ""}, 0, "erases the description"),
        ("shopify-old.csv", {"Body (HTML)": "Lin\nCoton"}, 0, "run together"),
        ("shopify-new.csv", {"Description": "A photo."}, 3, "a later row"),
        ("shopify-new.csv", {"SEO title": "x" * 71}, 0, "over 70"),
        ("shopify-new.csv", {"Option1 value": "1 l"}, 1, "variants of tern-bottle are deleted"),
        ("woocommerce.csv", {"Description": "- Steel"}, 0, "like a formula"),
        ("woocommerce.csv", {"Parent": "id:13"}, 3, "the parent of 21"),
        ("woocommerce-fr.csv", {"Description courte": "'- Acier"}, 0, "keeps the apostrophe"),
        ("woocommerce-fr.csv", {"Description": "Du **lin**."}, 0, "Markdown"),
        ("prestashop.csv", {"MPN": None}, 0, "out of place"),
        ("prestashop.csv", {"text": "Une nappe."}, 0, "unknown"),
        ("prestashop.csv", {"Nom*": "Nappe ; lin"}, 0, "forbidden sign"),
        ("prestashop.csv", {"Récapitulatif": ""}, 0, "erases the summary"),
        ("merchant.tsv", {"structured_description": 'trained_algorithmic_media:"Steel."'}, 0, "description wins"),
        ("merchant.tsv", {"description": None}, 0, "description is required"),
        ("merchant.tsv", {"title": "", "structured_title": 'trained_algorithmic_media:"9" tall"'}, 0, "doubled"),
        ("merchant.tsv", {"title": "", "structured_title": 'trained_algorithmic_media:"Tern, £18"'}, 0, "a price"),
        ("merchant.tsv", {"title": "Tern Bottle, 500 ml, Slate"}, 1, "share a title"),
    ],
)
def test_a_shop_refuses_a_spoilt_file(name, cells, row, reason):
    with pytest.raises(AssertionError, match=reason):
        imported(name, cells, row)


def test_a_shop_refuses_another_encoding():
    with pytest.raises(AssertionError, match="UTF-8"):
        shopify((EXPORTS / "shopify-old.csv").read_text(encoding="utf-8").encode("cp1252"))
