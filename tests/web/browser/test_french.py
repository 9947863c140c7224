"""What goes wrong is told in the page's language."""

from pathlib import Path

import pytest

from tests.provider import Say

expect = pytest.importorskip("playwright.sync_api").expect

FRENCH = {"locale": "fr-FR"}
FACTS = "La théière en fonte coûte 34 €."


def test_a_wrong_file_is_told_in_french(visit):
    Path("tarifs.csv").write_bytes(b"%PDF-1.7")
    page = visit("/page/batches", context=FRENCH)
    page.set_input_files("[name=sheet]", "tarifs.csv")
    expect(page.locator("#problem")).to_contain_text("tarifs.csv : c'est un PDF, qui ne peut pas être lu.")


def test_a_brief_that_cannot_be_met_is_told_in_french_and_to_a_program_in_english(visit):
    page = visit("/page/write", context=FRENCH)
    for name, value in {"facts": FACTS, "must_include": "promo", "must_avoid": "promo"}.items():
        page.fill(f"[name={name}]", value)
    page.get_by_role("button", name="Rédiger", exact=True).click()
    expect(page.locator("#problem")).to_contain_text("« promo » est une mention obligatoire, et « promo » un terme")

    brief = {"facts": FACTS, "must_include": ["promo"], "must_avoid": ["promo"]}
    reply = page.request.post("/api/write", data={"brief": brief}, headers={"Accept-Language": "fr"})
    assert reply.json()["detail"].startswith("must_include asks for 'promo', and must_avoid forbids 'promo'.")


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_a_model_s_failure_is_told_in_french(visit, provider):
    provider.says(Say(status=401))
    page = visit("/page/write", context=FRENCH, model=provider.spec)
    page.fill("[name=facts]", FACTS)
    page.get_by_role("button", name="Rédiger", exact=True).click()
    expect(page.locator("[data-end]")).to_contain_text("comme rédacteur : la clé a été refusée")
