"""Writing a text and keeping its brief alive, in a browser."""

import pytest

import arbitre
from tests.offer import PASS, events, script
from tests.provider import Say
from tests.web.visitor import FACTS, GOOD, WRONG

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


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_a_writing_whose_connection_was_lost_is_not_paid_for_again(visit, provider, held):
    provider.answer = lambda seen: GOOD if len(provider.requests) == 1 else held(seen)
    page = visit("/page/write", model=provider.spec)
    page.fill("[name=facts]", FACTS)
    press(page, "Write")
    expect(page.locator("#working")).to_contain_text("the critic")
    assert held.asked.wait(30)
    page.evaluate("window.stop()")
    expect(page.locator("#problem")).to_be_visible()
    press(page, "Write")
    press(page, "Cancel")
    expect(page.locator("[data-end]")).to_contain_text("Cancelled")
    assert len(provider.requests) == 2


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_a_model_that_is_too_slow_is_told_in_french_with_no_option(visit, provider, held):
    page = visit("/page/write", context={"locale": "fr-FR"}, model=provider.spec, timeout=0.05)
    page.fill("[name=facts]", FACTS)
    press(page, "Rédiger")
    expect(page.locator("[data-end]")).to_contain_text("Réessayez, ou demandez un texte plus court.")


def test_a_typed_brief_outlives_a_reload_another_language_examples_and_the_back_button(visit):
    page = visit("/page/write")
    facts = page.locator("[name=facts]")
    facts.fill(FACTS)
    page.fill("[name=must_avoid]", "pas cher, discount")
    expect(page.locator("#read-must_avoid .term")).to_have_text(["pas cher", "discount"])
    page.reload()
    page.get_by_role("link", name="FR", exact=True).click()
    expect(page.locator("#read-must_avoid")).to_contain_text("2 termes")
    expect(facts).to_have_value(FACTS)

    page.get_by_role("link", name="Offre").click()
    expect(page.locator("#read-must_avoid .term")).to_have_text(["révolutionnaire", "leader"])
    page.fill("[name=voice]", "Drôle")
    page.get_by_role("link", name="EN", exact=True).click()
    expect(page.locator("#read-must_avoid")).to_contain_text("2 terms")
    page.get_by_role("link", name="Batches").click()
    page.go_back()
    press(page, "Bring it back")
    expect(facts).to_have_value(FACTS)
    press(page, "Bring it back")
    expect(page.locator("[name=voice]")).to_have_value("Drôle")


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_the_main_button_mends_a_pasted_text_and_a_confidential_fact_is_said_to_be_withheld(visit, provider):
    provider.says(GOOD, PASS)
    page = visit("/page/write", model=provider.spec)
    page.fill("[name=facts]", f"{FACTS}\nWe pay £12 (confidential).")
    expect(page.locator("#read-facts")).to_contain_text("4 words are marked confidential")
    page.get_by_text("I already have a text").click()
    page.fill("[name=text]", WRONG)
    press(page, "Correct my text")
    page.get_by_role("link", name="Review this text").click()
    expect(page.locator(".editor textarea")).to_have_value(GOOD)
    assert (WRONG in provider.requests[0].user, "£12" in provider.requests[0].user) == (True, False)


def test_a_text_follows_its_edited_brief_and_is_renamed_found_and_deleted(visit):
    page = visit("/page/write", model=script(writer=[GOOD], critic=[PASS]))
    page.fill("[name=facts]", FACTS)
    press(page, "Write")
    page.get_by_role("link", name="Review this text").click()
    page.get_by_role("link", name="Edit the brief").click()
    page.wait_for_url("**/brief")
    page.fill("[name=facts]", FACTS.replace("89", "79"))
    press(page, "Update the text")
    expect(page.locator("#news ins")).to_have_text("£79.")

    page.wait_for_load_state()
    press(page, "Rename")
    page.get_by_role("textbox", name="Name of the text").fill("Théière")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Théière")
    page.get_by_role("link", name="Start from this brief").click()
    expect(page.locator("[name=facts]")).to_have_value(FACTS.replace("89", "79"))

    page.goto("/page/texts")
    page.get_by_role("searchbox").fill("THEIERE")
    page.keyboard.press("Enter")
    page.wait_for_url("**q=THEIERE")
    press(page, "Delete")
    expect(page.locator("dialog li")).to_have_text(["the text and its brief", "1 earlier version"])
    page.locator("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator(".empty")).to_be_visible()


def test_a_saved_template_fills_the_form_and_leaves_the_typed_facts(visit):
    page = visit("/page/write")
    page.fill("[name=voice]", "Warm")
    page.get_by_text("Save as a template").click()
    page.get_by_label("Name of the template").fill("Tea & cakes")
    page.keyboard.press("Enter")
    expect(page.locator("#saved")).to_contain_text("Tea & cakes")
    page.fill("[name=voice]", "Dry")
    page.fill("[name=facts]", FACTS)
    page.reload()
    page.get_by_role("link", name="Tea & cakes").click()
    expect(page.locator("#aside")).to_be_visible()
    assert (page.input_value("[name=voice]"), page.input_value("[name=facts]")) == ("Warm", FACTS)
