"""Writing a text and keeping its brief alive, in a browser."""

import pytest

import arbitre
from tests.offer import events
from tests.provider import Say
from tests.web.visitor import FACTS, GOOD

expect = pytest.importorskip("playwright.sync_api").expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_model_that_hangs_is_cancelled_even_after_a_reload_and_its_draft_is_kept(visit, provider, held):
    first = iter([GOOD, Say(status=503)])
    provider.answer = lambda seen: next(first, None) or held(seen)
    page = visit("/page/write", model=provider.spec, max_jobs=1)
    page.fill("[name=facts]", FACTS)
    press(page, "Write")
    expect(page.locator("#working")).to_contain_text("Attempt 2.")
    assert held.asked.wait(30)
    page.get_by_role("link", name="FR", exact=True).click()
    expect(page.locator("#working")).to_contain_text("le relecteur lit le texte… Le modèle était hors service.")
    press(page, "Annuler")

    page.get_by_role("link", name="Relire ce texte").click()
    expect(page.locator(".editor textarea")).to_have_value(GOOD)
    assert (events()[-1]["status"], len(provider.requests)) == ("interrupted", 3)
    assert arbitre.audit("trace.jsonl").ok
    held.release()
    assert page.request.post("/page/write", data={"facts": FACTS}).status == 200
