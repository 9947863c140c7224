"""Each shop's importer, written from its published rules. None has met a live shop.

A reader takes the bytes of a file and returns the shop's products by key. It fails on what the shop would refuse,
ignore or mangle. Given `before`, the products that the shop holds, it also fails on what the import would erase.
"""

import csv
import io
import re
from collections import namedtuple

# `texts` and `variants` are dictionaries, the second of prices. `generated` names the texts declared as a model's.
Product = namedtuple("Product", "texts price variants images generated", defaults=((), ()))

SHOPIFY_RENAMED = {
    **{"Handle": "URL handle", "Body (HTML)": "Description", "Product Category": "Product category"},
    **{"Published": "Published on online store", "Variant SKU": "SKU", "Variant Grams": "Weight value (grams)"},
    **{f"Option{n} {part.title()}": f"Option{n} {part}" for n in "123" for part in ("name", "value")},
    **{"Variant Inventory Tracker": "Inventory tracker", "Variant Inventory Qty": "Inventory quantity"},
    **{"Variant Inventory Policy": "Continue selling when out of stock", "Variant Price": "Price"},
    **{"Variant Fulfillment Service": "Fulfillment service", "Variant Compare At Price": "Compare-at price"},
    **{"Variant Requires Shipping": "Requires shipping", "Variant Taxable": "Charge tax", "Gift Card": "Gift card"},
    **{"Variant Barcode": "Variant Barcodes", "Barcode": "Variant Barcodes", "Image Src": "Product image URL"},
    **{"Image Position": "Image position", "Image Alt Text": "Image alt text", "Variant Image": "Variant image URL"},
    **{"SEO Title": "SEO title", "SEO Description": "SEO description", "Variant Tax Code": "Tax code"},
    "Variant Weight Unit": "Weight unit for display",
}
SHOPIFY_OTHERS = (
    r"Title|Vendor|Type|Tags|Status|Collection|Cost per item|Option[123] Linked To|Google Shopping / .+"
    r"|Packed product .+|Unit [Pp]rice .+|(Included|Price|Compare At Price|Compare-at price) / .+"
    r"|.*product\.metafields\..+"
)
SHOPIFY_TEXTS = {
    "title": ("Title", 255),
    "description": ("Description", None),
    "seo_title": ("SEO title", 70),
    "seo_description": ("SEO description", 320),
}
SHOPIFY_VARIANT = ("SKU", "Price", "Compare-at price", "Cost per item", "Weight value (grams)", "Inventory quantity")

WOOCOMMERCE_ENGLISH = (
    "ID|Type|SKU|GTIN, UPC, EAN, or ISBN|Name|Published|Is featured?|Visibility in catalog|Short description|"
    "Description|Date sale price starts|Date sale price ends|Tax status|Tax class|In stock?|Stock|Low stock amount|"
    "Backorders allowed?|Sold individually?|Weight (kg)|Length (cm)|Width (cm)|Height (cm)|Allow customer reviews?|"
    "Purchase note|Sale price|Regular price|Categories|Tags|Shipping class|Images|Download limit|Download expiry days|"
    "Parent|Grouped products|Upsells|Cross-sells|External URL|Button text|Position|Cost of goods|Brands"
)
WOOCOMMERCE_FRENCH = (
    "ID|Type|UGS|GTIN, UPC, EAN ou ISBN|Nom|Publié|Mis en avant ?|Visibilité dans le catalogue|Description courte|"
    "Description|Date de début de promo|Date de fin de promo|État de la TVA|Classe de TVA|En stock ?|Stock|"
    "Montant de stock faible|Autoriser les commandes de produits en rupture ?|Vendre individuellement ?|Poids (kg)|"
    "Longueur (cm)|Largeur (cm)|Hauteur (cm)|Autoriser les avis clients ?|Note de commande|Tarif promo|Tarif régulier|"
    "Catégories|Étiquettes|Classe d’expédition|Images|Limite de téléchargement|Jours d’expiration du téléchargement|"
    "Parent|Groupes de produits|Produits suggérés|Ventes croisées|URL externe|Libellé du bouton|Position|"
    "Cost of goods|Marques"
)
WOOCOMMERCE_RENAMED = dict(zip(WOOCOMMERCE_FRENCH.split("|"), WOOCOMMERCE_ENGLISH.split("|"), strict=True))
WOOCOMMERCE_OTHERS = (
    r"Visibility in catalogue|Attribute \d+ (name|value\(s\)|visible|global|default)|Download \d+ (ID|name|URL)"
    r"|Meta: .+|(Nom|Valeur\(s\)) de l’attribut \d+ ?|Attribut \d+ (visible|global|par défaut)|Méta : .+"
)
WOOCOMMERCE_TEXTS = {"title": "Name", "summary": "Short description", "description": "Description"}

# The places that version 8 preselects. It reads no header.
PRESTASHOP_WIDTH, PRESTASHOP_PRICE, PRESTASHOP_IMAGES = 67, 4, 47
PRESTASHOP_TEXTS = {
    "title": (2, 128, "<>;=#{}"),
    "summary": (34, 800, ""),
    "description": (35, None, ""),
    "seo_title": (37, 255, "<>={}"),
    "seo_description": (39, 512, "<>={}"),
}

MERCHANT_COLUMNS = (
    r"id|(structured_)?(title|description)|(mobile_|image_|additional_image_)?link|availability(_date)?|(sale_)?price"
    r"|sale_price_effective_date|cost_of_goods_sold|auto_pricing_min_price|google_product_category|product_type|brand"
    r"|gtin|mpn|identifier_exists|condition|adult|age_group|color|gender|material|pattern|size|item_group_id"
    r"|product_(highlight|detail)|shipping(_weight)?|custom_label_[0-4]"
)
MERCHANT_TEXTS = {"title": 150, "description": 5000}

TAG = r"</?[a-zA-Z][^>]*>"


def shopify(data, before=None):
    """Return the products by handle, and each one's variants by their option values, as in `Écru / 160 cm`."""
    assert len(data) <= 15_000_000, "the file is over 15 MB"
    header, *lines = _table(data, ",")
    header = _columns(header, SHOPIFY_RENAMED, SHOPIFY_OTHERS)
    assert {"URL handle", "Title"} <= set(header), "an update needs the handle and the title"
    if set(SHOPIFY_VARIANT) & set(header):
        assert {"Option1 name", "Option1 value"} <= set(header), "without option columns the variants are deleted"
    products = {}
    for row in (dict(zip(header, line, strict=True)) for line in lines):
        handle = row["URL handle"]
        assert re.fullmatch(r"[\w-]+", handle), f"{handle!r} is no handle"
        texts = {name: _text(row[key], most) for name, (key, most) in SHOPIFY_TEXTS.items() if key in row}
        if handle in products:
            assert handle == next(reversed(products)), f"the rows of {handle} are apart"
            assert not any(texts.values()), f"a later row of {handle} holds a text"
        else:
            assert texts["title"], f"the first row of {handle} has no title"
            _html(texts.get("description", ""))
            _plain(*(text for name, text in texts.items() if name != "description"))
            products[handle] = Product(texts, row.get("Price"), {}, [])
        if row.get("Option1 value"):
            options = " / ".join(filter(None, (row.get(f"Option{n} value") for n in "123")))
            assert options not in products[handle].variants, f"the options of {handle} are not unique"
            products[handle].variants[options] = _price(row["Price"]) if "Price" in row else None
        else:
            assert not any(map(row.get, SHOPIFY_VARIANT)), f"a variant of {handle} has no option value"
        _text(row.get("Image alt text", ""), 512)
        if row.get("Product image URL"):
            products[handle].images.append(row["Product image URL"])
    return _over(before, products, variants="Option1 value" in header)


def woocommerce(data, before=None):
    """Return the simple and variable products by ID, and each one's variations by theirs. A SKU stands in for an ID."""
    header, *lines = _table(data, ",")
    header = _columns([name.replace("\xa0", " ") for name in header], WOOCOMMERCE_RENAMED, WOOCOMMERCE_OTHERS)
    products, parents, seen = {}, {}, set()
    for row in (dict(zip(header, line, strict=True)) for line in lines):
        sku = re.sub(r"^'(?=[-=+@])", "", row.get("SKU", ""))
        key = row.get("ID") or sku
        assert key, "an update needs an ID or a SKU"
        assert key not in seen, f"{key} is there twice"
        seen.add(key)
        texts = {name: _text(row[column]) for name, column in WOOCOMMERCE_TEXTS.items() if column in row}
        texts |= {name: re.sub(r"(?<!\\)\\n", "\n", text) for name, text in texts.items() if name != "title"}
        price = row.get("Regular price") and _price(row["Regular price"].replace(",", "."))
        if "variation" in row.get("Type", ""):
            assert row.get("Parent") in parents, f"the parent of {key} does not come before it"
            parents[row["Parent"]].variants[key] = price
        else:
            assert texts.get("title") != "", f"{key} has no name"
            products[key] = Product(texts, price, {}, re.findall(r"[^, ]+", row.get("Images", "")))
            parents |= dict.fromkeys(filter(None, (f"id:{key}", sku)), products[key])
    return _over(before, products)


def prestashop(data, before=None):
    """Return the products by ID, read by position. Combinations come in another file, so there are no variants."""
    header, *lines = _table(data, ";")
    assert len(header) <= PRESTASHOP_WIDTH, "a column is unknown"
    assert len(header) > max(place for place, _, _ in PRESTASHOP_TEXTS.values()), "columns are missing"
    # The shop would not notice, and would store one column as another.
    assert header[PRESTASHOP_TEXTS["description"][0]] == "Description", "the columns are out of place"
    products = {}
    for line in lines:
        key = line[0]
        assert key.isdecimal(), f"{key!r} is no ID"
        assert key not in products, f"{key} is there twice"
        # PHP's reader takes a backslash before a quote as an escape.
        assert not any('\\"' in cell for cell in line), f"a backslash in {key} breaks the row"
        texts = {name: _text(line[place], most, signs) for name, (place, most, signs) in PRESTASHOP_TEXTS.items()}
        assert texts["title"], f"{key} has no name"
        _html(texts["summary"], texts["description"])
        images = re.findall(r"[^,]+", "".join(line[PRESTASHOP_IMAGES : PRESTASHOP_IMAGES + 1]))
        products[key] = Product(texts, _price(line[PRESTASHOP_PRICE].replace(",", ".")), {}, images)
    return _over(before, products)


def merchant(data, before=None):
    """Return the products by id. Each row is one, and its variants are all the rows of its group."""
    header, *lines = _table(data, "\t")
    header = _columns([name.replace(" ", "_") for name in header], {}, MERCHANT_COLUMNS)
    products, groups = {}, {}
    for row in (dict(zip(header, line, strict=True)) for line in lines):
        for column in ("id", "link", "image_link", "price", "availability"):
            assert row.get(column), f"{column} is required"
        key = _text(row["id"], 50)
        assert key not in products, f"{key} is there twice"
        assert re.fullmatch(r"\d+(\.\d+)? [A-Z]{3}", row["price"]), f"{row['price']!r} is no price"
        read = {name: _attribute(row, name, most) for name, most in MERCHANT_TEXTS.items()}
        texts = {name: text for name, (text, _) in read.items()}
        variants = groups.setdefault(row["item_group_id"], {}) if row.get("item_group_id") else {}
        if row.get("item_group_id"):
            assert all(products[other].texts["title"] != texts["title"] for other in variants), "variants share a title"
            variants[key] = row["price"]
        generated = tuple(name for name, (_, declared) in read.items() if declared)
        products[key] = Product(texts, row["price"], variants, [row["image_link"]], generated)
    assert set(before or ()) <= set(products), "a product that leaves the feed is no longer shown"
    return _over(before, products)


def _attribute(row, name, most):
    """Return a feed's title or description, and whether it is declared as a model's."""
    plain, structured = row.get(name), row.get(f"structured_{name}")
    assert plain or structured, f"{name} is required"
    assert not (plain and structured), f"{name} wins over structured_{name}"
    if plain:
        assert not plain.startswith("trained_algorithmic_media:"), f"{name} has no sub-attributes"
        return _text(plain, most), False
    parts = re.fullmatch(r'(trained_algorithmic_media|default|):(?:"((?:[^"]|"")+)"|([^":]+))', structured)
    assert parts, f"structured_{name} is not source:content, with its quotes doubled: {structured!r}"
    text = _text(parts[3] or parts[2].replace('""', '"'), most)
    _plain(text)
    assert not re.search(r"[£$€] ?\d|\d\s?(€|EUR|GBP|USD)|https?://", text), f"{name} holds a price or a link"
    return text, parts[1] == "trained_algorithmic_media"


def _table(data, delimiter):
    try:
        text = io.StringIO(data.decode("utf-8-sig"), newline="")
        lines = [line for line in csv.reader(text, delimiter=delimiter, strict=True) if line]
    except (UnicodeDecodeError, csv.Error) as error:
        raise AssertionError(f"the file is not well quoted UTF-8: {error}") from error
    assert lines, "the file is empty"
    assert all(len(line) == len(lines[0]) for line in lines), "a row is not as wide as the header"
    return lines


def _columns(header, renamed, others):
    names = [renamed.get(name, name) for name in header]
    unknown = [name for name in names if name not in renamed.values() and not re.fullmatch(others, name)]
    assert not unknown, f"unknown columns: {unknown}"
    assert len(set(names)) == len(names), "a column is there twice"
    return names


def _text(text, most=None, signs=""):
    assert not re.match(r"[-=+@\t\r]", text), f"{text!r} begins like a formula"
    assert not re.match(r"'[-=+@\t\r']", text), f"the shop keeps the apostrophe of {text!r}"
    assert most is None or len(text) <= most, f"{text!r} is over {most} characters"
    assert not set(signs) & set(text), f"{text!r} holds a forbidden sign"
    assert not re.search(r"\*\*\w|^#+ ", text, re.MULTILINE), f"the shop shows the Markdown of {text!r}"
    return text


def _html(*texts):
    for text in texts:
        assert "\n" not in text.strip() or re.search(TAG, text), f"as HTML, the lines of {text!r} run together"


def _plain(*texts):
    for text in texts:
        assert not re.search(TAG, text), f"the shop shows the tags of {text!r}"


def _price(cell):
    assert re.fullmatch(r"\d+(\.\d+)?", cell), f"{cell!r} is no price"
    return cell


def _over(before, products, variants=False):
    """Return the shop after the import. An absent product or column is left alone, and an empty cell erases."""
    after = dict(before or {})
    for key, new in products.items():
        assert before is None or key in before, f"{key} is not in the shop"
        old = after.get(key, new)
        erased = [name for name, text in new.texts.items() if old.texts.get(name) and not text.strip()]
        assert not erased or old is new, f"an empty cell erases the {erased[0]} of {key}"
        assert not variants or set(old.variants) <= set(new.variants), f"variants of {key} are deleted"
        price = old.price if new.price is None else new.price
        after[key] = Product(
            old.texts | new.texts, price, old.variants | new.variants, new.images or old.images, new.generated
        )
    return after
