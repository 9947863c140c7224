"""A French shop owner's whole week, with no terminal."""

import csv
import io
import re
from collections import Counter

import pytest

from tests.batch import owner
from tests.batch.shop import one_client
from tests.web.browser.test_uploads import FRENCH, choose, expect_rows, imported, launch
from tests.web.visitor import rows_of

expect = pytest.importorskip("playwright.sync_api").expect

PLACES = ("Sancy", "Aubrac", "Morvan", "Jura", "Vercors", "Ventoux")
NAMES = [f"{kind} {place}" for kind in ("Bol", "Plat", "Pichet", "Mug") for place in PLACES]
HEADER = "Handle,Title,Body (HTML),Vendor,Variant Inventory Qty,Variant Price,Cost per item\n"
EXPORT = HEADER + "".join(
    f"p{n},{name},<p>En grès émaillé.</p>,Atelier Blanc,4,{20 + n}.00,7.77\n" for n, name in enumerate(NAMES)
)


def draft(facts):
    name, price = facts["Nom"][0], facts["Prix"][0]
    return f"<p>{name} est en grès émaillé. Son prix est de {'99' if name == 'Mug Jura' else price[:2]} €.</p>"


def table(content):
    return {row["Title"]: row for row in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))}


@one_client
def test_from_an_export_to_signed_texts_and_through_new_prices(visit, provider):
    provider.answer = owner.model(draft)
    page = visit("/page/batches", context=FRENCH, model=provider.spec)
    choose(page, EXPORT)
    page.fill("[name=shared]", "Devise : EUR")
    launch(page)
    expect_rows(page, "accepted", 23)
    batch = page.url

    page.get_by_role("link", name="Mug Jura").click()
    expect(page.locator(".findings li")).to_have_count(1)
    page.locator(".editor textarea").fill("<p>Mug Jura, notre préféré, coûte 41 €.</p>")
    expect(page.locator("#standing")).to_have_text("Corrigé")
    page.fill("#signing [name=reviewer]", "Ada")
    page.press("#signing [name=reviewer]", "Enter")
    expect(page.locator("#standing")).to_have_text("Validé")

    page.goto(batch)
    page.get_by_role("button", name="Lire et valider").click()
    for read in range(18):
        expect(page.locator("#sampling")).to_contain_text(re.compile(rf"{read} lus? sur 18"))
        page.wait_for_load_state()
        page.keyboard.press("s")
        page.keyboard.press("Enter")
    expect(page.locator("#statement")).to_contain_text("au plus 5")
    page.get_by_role("button", name="Valider les 5 autres").click()
    page.get_by_role("link", name="Revenir au lot").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Rapport CSV").click()
    marks = Counter(row["review"] for row in rows_of(download.value.path().read_bytes()))
    assert marks == {"signed": 19, "signed_by_sample": 5}

    provider.requests.clear()
    live = imported(page)[1].decode("utf-8-sig")
    choose(
        page,
        live.replace(",4,", ",2,").replace(",20.00,", ",18.00,").replace(",41.00,", ",45.00,"),
        "semaine-2.csv",
        "#newer",
    )
    expect(page.locator(".rows .what b")).to_have_text(["Bol Sancy", "Mug Jura"])
    page.get_by_role("link", name="Mug Jura").click()
    page.locator("[data-offer]").click()
    expect(page.locator("#standing")).to_have_text("Corrigé")
    page.goto(batch)
    rows = table(imported(page)[1])
    assert [rows[name]["Body (HTML)"] for name in ("Bol Sancy", "Mug Jura")] == [
        "<p>Bol Sancy est en grès émaillé. Son prix est de 18 €.</p>",
        "<p>Mug Jura, notre préféré, coûte 45 €.</p>",
    ]
    assert provider.requests == []
