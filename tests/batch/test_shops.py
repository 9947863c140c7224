"""From a shop's export to the file that it imports."""

import json
import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.batch import importers
from tests.batch.owner import facts, model, role, save, table
from tests.batch.shop import one_client

EXPORTS = Path(__file__).parent / "exports"
SHOPS = [
    ("shopify-old.csv", "shopify", "fr"),
    ("shopify-new.csv", "shopify", "en"),
    ("woocommerce.csv", "woocommerce", "en"),
    ("woocommerce-fr.csv", "woocommerce", "fr"),
    ("prestashop.csv", "prestashop", "fr"),
    ("merchant.tsv", "merchant", "en"),
]
FLASKS = """Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant Price,Cost per item,Image Src
fell,Fell Flask,"<p>Keeps drinks cold for 24 hours, and costs just £15.</p>",Size,Small,18.00,7.77,a.jpg
fell,,,,Large,24.00,8.88,
fell,,,,,,,b.jpg
moor,Moor Mug,<p>An enamel mug.</p>,Title,Default Title,12.00,3.33,c.jpg
"""


@pytest.fixture(autouse=True)
def _in_english(monkeypatch):
    monkeypatch.setenv("ARBITRE_LANGUAGE", "en")


def name_of(known):
    return next(known[key][0] for key in ("Title", "Name", "Nom", "title") if key in known).partition(",")[0]


def plain(known):
    """A true text for most items, and one with an invented figure for the pan."""
    name = name_of(known)
    wrong = " 999 kg" * (name in ("Heron Skillet", "Cocotte Morvan"))
    return f"{name}, à découvrir dans la boutique{wrong}." if "Nom" in known else f"{name}, made to last{wrong}."


@pytest.fixture
def run(cli, provider):
    def run(sheet, template, *options):
        brief = ["--brief", "t.yaml"] * bool(template)
        Path("t.yaml").write_text(template, encoding="utf-8")
        return cli("batch", sheet, *brief, "--model", provider.spec, "--max-rounds", 1, *options)

    return run


@one_client
@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(("name", "shop", "language"), SHOPS)
def test_each_shop_takes_its_export_back_with_the_new_texts_and_all_else_as_it_was(
    run, provider, name, shop, language, named
):
    shutil.copy(EXPORTS / name, name)
    provider.answer, read, back = model(plain), getattr(importers, shop), f"back{Path(name).suffix}"
    ran = run(name, f"extends: {shop}" * named, "--export", back)

    before = read(Path(name).read_bytes())
    after = read(Path(back).read_bytes(), before)
    assert {key: one._replace(texts=0, generated=()) for key, one in after.items()} == {
        key: one._replace(texts=0) for key, one in before.items()
    }
    for key, product in after.items():
        old, title = before[key].texts, product.texts["title"].partition(",")[0]
        is_refused = title in ("Heron Skillet", "Cocotte Morvan")
        written = {part for part in product.texts if product.texts[part] != old[part]}
        assert written == (set() if is_refused else set(old) - {"title"} if named else {"description"})
        assert {product.texts[part] for part in written} <= {plain({"Nom" if language == "fr" else "Name": [title]})}
        assert product.generated == (("description",) if shop == "merchant" and not is_refused else ())
    assert [role(seen) for seen in provider.requests].count("writer") == (5 if shop == "merchant" else 3)
    assert (ran.status, f"the preset '{shop}'" in ran.err) == (1, not named)
    assert "1 keeps its old text" in ran.err
    sent = json.dumps([seen.body for seen in provider.requests]) + Path("outputs/trace.jsonl").read_text()
    assert [private for private in ("41.2", "61.2", "41,2", "61,2", "https:") if private in sent] == []


@one_client
@pytest.mark.parametrize(("name", "shop", "language"), SHOPS)
def test_an_export_that_was_imported_and_exported_again_costs_nothing_and_changes_nothing(
    run, provider, name, shop, language
):
    shutil.copy(EXPORTS / name, name)
    provider.answer, suffix = model(plain), Path(name).suffix
    run(name, f"extends: {shop}", "--export", f"one{suffix}")
    provider.requests.clear()
    run(f"one{suffix}", f"extends: {shop}", "--export", f"two{suffix}")
    assert (provider.requests, Path(f"two{suffix}").read_bytes()) == ([], Path(f"one{suffix}").read_bytes())


@one_client
@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("The Fell Flask, from £18, keeps drinks cold for 24 hours.", "accepted"),
        ("The Fell Flask: small £18, large £24.", "accepted"),
        ("The large Fell Flask costs £18.", "rejected"),
        ("The Fell Flask costs just £15.", "rejected"),
    ],
)
def test_an_item_has_its_variants_and_its_old_text_as_facts_but_not_its_old_price(run, provider, text, status):
    Path("s.csv").write_text(FLASKS, encoding="utf-8")
    provider.answer = model(lambda known: text if name_of(known) == "Fell Flask" else "A mug.")
    ran = run("s.csv", "", "-o", "out.csv")
    assert [row["status"] for row in table("out.csv")] == [status, "", "", "accepted"]
    assert ran.out.startswith("2 items on 4 rows · ")
    assert next(facts(seen) for seen in provider.requests if "Fell" in seen.user) == {
        "Title": ["Fell Flask"],
        "Description": ["Keeps drinks cold for 24 hours, and costs just […]."],
        "Size": ["Small", "Large"],
        "Price": ["18.00", "24.00"],
    }


@one_client
def test_rows_that_share_an_id_are_one_item_wherever_they_stand(run, provider):
    rows = [("A", "Tee", "£9", "S", "Old."), ("B", "Cap", "£5", "", ""), ("A", "Tee", "£11", "L", "Old.")]
    save("s.csv", [dict(zip(("model", "name", "price", "size", "copy"), row, strict=True)) for row in rows])
    provider.answer = model(lambda known: f"{known['name'][0]} from {known['price'][0]}.")
    run("s.csv", "id: model\ncolumn: copy\nhide: [model]", "--export", "back.csv")
    assert [row["copy"] for row in table("back.csv")] == ["Tee from £9.", "Cap from £5.", "Tee from £9."]
    tee = next(facts(seen) for seen in provider.requests if "Tee" in seen.user)
    assert list(tee.items()) == [("name", ["Tee"]), ("copy", ["Old."]), ("size", ["S", "L"]), ("price", ["£9", "£11"])]


@one_client
def test_one_call_writes_fields_that_are_html_a_list_or_in_another_language(run, provider):
    Path("s.csv").write_text("Handle,Title,Body (HTML),SEO Title,Variant Price\nmoor,Moor Mug,,,12.50\n")
    written = {
        "body": "<p>The Moor Mug costs £12.50.</p>",
        "points": ["Tea & coffee", "At home"],
        "fr": "Moor Mug à 12,50 £",
    }
    provider.answer = model(lambda known: written)
    template = """extends: shopify
fields:
  body: {}
  points: {items: 2, column: Description}
  fr: {language: fr, column: SEO title}"""
    assert run("s.csv", template, "--export", "back.csv").status == 0
    [row] = table("back.csv")
    assert row["Body (HTML)"] == "<p>The Moor Mug costs £12.50.</p>\n<ul><li>Tea &amp; coffee</li><li>At home</li></ul>"
    assert (row["SEO Title"], list(map(role, provider.requests))) == ("Moor Mug à 12,50 £", ["writer", "critic"])


@one_client
@pytest.mark.parametrize(
    ("form", "text", "cell"),
    [
        ("markdown", "- Acier\n- Lin", "* Acier\n* Lin"),
        ("plain", "-18 °C au plus bas.", "−18 °C au plus bas."),
        ("plain", "=Acier et lin", "\u2060=Acier et lin"),
        ("plain", "@Acier et lin", "\u2060@Acier et lin"),
        ("html", "+ Acier <b>et</b> lin", "<div>+ Acier <b>et</b> lin</div>"),
    ],
)
def test_no_exported_text_begins_like_a_formula_or_carries_an_apostrophe(run, provider, form, text, cell):
    Path("s.csv").write_text("nom,matière,froid,texte\n'=Gourde,Acier et lin,-18 °C,\n", encoding="utf-8")
    provider.answer = model(lambda known: text)
    run("s.csv", f"column: texte\nformat: {form}\nseverity: {{reference: off, format: off}}", "--export", "back.csv")
    assert table("back.csv") == [{"nom": "'=Gourde", "matière": "Acier et lin", "froid": "-18 °C", "texte": cell}]


def test_a_workbook_keeps_its_other_tabs_and_a_csv_of_it_says_what_it_lacks(cli):
    book = openpyxl.Workbook()
    for row in (["sku", "name", "price", "description"], ["A1", "Tern kettle", 89.5, "Old"]):
        book.active.append(row)
    book.active["C2"].number_format = '"£"0.00'
    book.create_sheet("Notes")["A1"] = "=1+1"
    book.save("s.xlsx")
    Path("t.yaml").write_text("column: description\nhide: [sku]")
    cli("batch", "s.xlsx", "--brief", "t.yaml", "--export", "back.xlsx")
    back = openpyxl.load_workbook("back.xlsx")
    assert (back["Notes"]["A1"].value, back.active["C2"].number_format) == ("=1+1", '"£"0.00')
    assert "£89.50" in back.active["D2"].value
    assert "not 'Notes'" in cli("batch", "s.xlsx", "--brief", "t.yaml", "--export", "back.csv").err


@pytest.mark.parametrize(
    ("template", "export", "message"),
    [
        ("language: en", "back.csv", "add one as in 'column: Description'"),
        ("column: descrption", "back.csv", "Did you mean 'description'?"),
        ("id: name\ncolumn: name", "back.csv", "'name' holds a key or a price"),
        ("column: description", "s.csv", "--export s.csv would overwrite s.csv"),
        ("column: description", "out.csv", "would overwrite out.csv"),
        ("extends: prestashop\ncolumn: Summary", "back.csv", "the sheet has no column 'Summary' for the text"),
    ],
)
def test_an_export_that_cannot_be_made_is_refused_before_anything_is_run(cli, template, export, message):
    Path("s.csv").write_text("name,description\nMug,Old\n")
    Path("t.yaml").write_text(template)
    ran = cli("batch", "s.csv", "--brief", "t.yaml", "-o", "out.csv", "--export", export)
    assert (ran.status, message in ran.err, Path("outputs/trace.jsonl").exists()) == (2, True, False)


@one_client
def test_a_sheet_that_changes_during_the_run_is_not_exported_with_the_wrong_texts(run, provider):
    Path("s.csv").write_text("name,copy\nMug,\nCap,\n")

    def write(known):
        Path("s.csv").write_text("name,copy\nCap,\nMug,\n")
        return f"A {known['name'][0]}."

    provider.answer = model(write)
    ran = run("s.csv", "column: copy", "--export", "back.csv")
    assert (ran.status, "changed since it was read" in ran.err, Path("back.csv").exists()) == (2, True, False)
    provider.requests.clear()
    run("s.csv", "column: copy", "--export", "back.csv")
    assert ([row["copy"] for row in table("back.csv")], provider.requests) == (["A Cap.", "A Mug."], [])


@one_client
def test_texts_that_are_near_copies_or_open_alike_are_reported(run, provider):
    names = ["Tern", "Wren", "Heron", "Robin", "Swift", "Finch"]
    save("s.csv", [{"name": name} for name in names])
    text = "Discover the {} mug, a friendly piece for slow mornings at home with a book and a blanket."
    provider.answer = model(lambda known: text.format(known["name"][0]))
    lines = run("s.csv", "", "-o", "out.csv").out.splitlines()
    assert lines[1:] == [
        "6 texts are near copies of another",
        "  6 alike: rows 2, 3, 4, 5, 6, 7",
        "6 texts open with “Discover the”: rows 2, 3, 4, 5, 6, 7",
    ]
    assert json.loads(run("s.csv", "", "-o", "out.csv", "--json").out)["alike"]["copies"] == [[2, 3, 4, 5, 6, 7]]


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("name", [one[0] for one in SHOPS])
def test_init_writes_a_template_that_runs_on_that_very_sheet(cli, name, language):
    shutil.copy(EXPORTS / name, name)
    template = f"{Path(name).stem}.yaml"
    assert cli("init", name, "--language", language).status == 0
    assert cli("batch", name, "--brief", template, "--export", f"back-{name}", "--dry-run").status == 0
    lines = Path(template).read_text(encoding="utf-8").splitlines()
    every = [
        line[2:] if line.startswith(("# words", "# hide", "# facts", "#   Currency", "# task")) else line
        for line in lines
    ]
    Path(template).write_text("\n".join(every), encoding="utf-8")
    assert cli("batch", name, "--brief", template, "--dry-run").status == 0
    assert "already exists" in cli("init", name).err


def test_init_names_the_key_the_text_and_the_private_columns_of_any_sheet(cli):
    Path("s.csv").write_text(
        'Référence,Nom,Prix d\'achat,"Taille: {cm} # x",Description\nA1,Bol,3,12,Un bol\n', encoding="utf-8"
    )
    cli("init", "s.csv", "-o", "t.yaml", "--language", "fr")
    template = Path("t.yaml").read_text(encoding="utf-8")
    assert [
        line for line in template.splitlines() if " id:" in line or "voit" in line or line.startswith("column")
    ] == [
        "# Aucun modèle ne voit : Prix d'achat",
        "# id: Référence",
        "column: Description",
    ]
    assert cli("batch", "s.csv", "--brief", "t.yaml", "--export", "back.csv").status == 0


def test_a_sheet_that_only_looks_like_a_shop_s_or_declines_the_preset_is_read_row_by_row(cli):
    Path("pans.csv").write_text("Title,Handle,Description,Price\nWok,oak,Steel,£30\nPan,oak,Iron,£20\n")
    assert cli("batch", "pans.csv", "--dry-run").out.startswith("2 rows, 2 to do")
    Path("s.csv").write_text(FLASKS, encoding="utf-8")
    Path("t.yaml").write_text("extends: none")
    assert cli("batch", "s.csv", "--brief", "t.yaml", "--dry-run").out.startswith("4 rows, 4 to do")


def test_the_texts_that_a_shop_has_are_checked_as_items(cli):
    Path("s.csv").write_text(FLASKS, encoding="utf-8")
    cli("batch", "s.csv", "--check", "Description", "-o", "out.csv")
    assert [(row["status"], "£15" in row["findings"]) for row in table("out.csv") if row["status"]] == [
        ("rejected", True),
        ("accepted", False),
    ]


@one_client
def test_a_shopify_file_saved_by_a_french_excel_goes_back_with_commas_and_keeps_its_pictures(run, provider):
    old = '<p>Un bol.</p><img src="bol.jpg"><iframe src="film"></iframe>'
    Path("s.csv").write_text(f"Handle;Title;Body (HTML)\nbol;Bol émaillé;{old}\n", encoding="cp1252")
    provider.answer = model(lambda known: "<p>Un bol émaillé.</p>")
    assert run("s.csv", "", "--export", "back.csv").err.count("has commas") == 1
    new = '<p>Un bol émaillé.</p>\n<img src="bol.jpg">\n<iframe src="film"></iframe>'
    assert table("back.csv") == [{"Handle": "bol", "Title": "Bol émaillé", "Body (HTML)": new}]
    run("back.csv", "", "--export", "again.csv")
    assert (table("again.csv"), len(provider.requests)) == (table("back.csv"), 2)


@one_client
def test_a_sale_out_of_its_dates_and_an_attribute_that_customers_do_not_see_are_no_facts(run, provider):
    header = "Type,Name,Short description,Regular price,Sale price,Date sale price starts,Date sale price ends,"
    rows = ["Past,Old.,55,45,,2001-01-31 23:59:59,Bin,Z9,0", "Soon,,55,45,2999-01-01,,Bin,Z9,1", "Now,,55,45,,,,,"]
    lines = [f"{header}Attribute 1 name,Attribute 1 value(s),Attribute 1 visible", *(f"simple,{row}" for row in rows)]
    Path("s.csv").write_text("\n".join(lines))
    provider.answer = model(lambda known: "A mug.")
    run("s.csv", "language: en", "-o", "out.csv", "--concurrency", 1)
    writers = [seen for seen in provider.requests if role(seen) == "writer"]
    assert [sorted(facts(seen).keys() & {"Sale price", "Bin"}) for seen in writers] == [[], ["Bin"], ["Sale price"]]
    assert ["wherever another fact says otherwise" in seen.user for seen in writers] == [True, False, False]


@pytest.mark.parametrize(
    ("sheet", "template", "message"),
    [
        (FLASKS, "extends: woocommerce", "the sheet's headers call for 'extends: shopify'"),
        (FLASKS, "column: Price", "holds a key or a price"),
        (FLASKS.replace("moor,", "fell,"), "language: en", "row 5 has the same id and another Title"),
        ("name,copy,text,status,rounds,findings\nMug,,,,,\n", "column: copy", "the columns that -o adds"),
    ],
)
def test_what_would_damage_the_shop_is_refused(cli, sheet, template, message):
    Path("s.csv").write_text(sheet, encoding="utf-8")
    Path("t.yaml").write_text(template)
    ran = cli("batch", "s.csv", "--brief", "t.yaml", "--export", "back.csv")
    assert (ran.status, message in ran.err) == (2, True)


def test_a_text_that_was_only_checked_is_not_marked_as_generated(cli):
    shutil.copy(EXPORTS / "merchant.tsv", "s.tsv")
    Path("t.yaml").write_text("severity: {figure: off, forbidden: off, claim: off}")
    ran = cli("batch", "s.tsv", "--brief", "t.yaml", "--check", "description", "--export", "back.tsv", "--json")
    assert (json.loads(ran.out)["counts"]["accepted"] > 0, "trained_" in Path("back.tsv").read_text()) == (True, False)
