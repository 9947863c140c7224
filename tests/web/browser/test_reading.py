"""The critic's account, and what the Review screen does when replies are slow or lost, in a browser."""

import json
import threading

import pytest

from tests.batch import owner
from tests.batch.shop import start
from tests.provider import Say
from tests.web.browser.routes import hold
from tests.web.visitor import FACTS, GOOD, SHEET, WRONG

expect = pytest.importorskip("playwright.sync_api").expect

EDITOR = ".editor textarea"
on_one_client = pytest.mark.parametrize("provider", ["openai"], indirect=True)


def open_text(page, text, **form):
    page.goto(page.request.post("/page/texts", data={"facts": FACTS, "text": text} | form).json()["next"])
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def open_row(page):
    sheet = {"name": "shop.csv", "mimeType": "text/csv", "buffer": SHEET.encode()}
    address = page.request.post("/page/uploads/start", multipart={"sheet": sheet, "check": "copy"}).json()["next"]
    page.goto(address)
    expect(page.locator("#live:not([data-running])")).to_be_visible()
    page.goto(f"{address}/rows/2")
    return page


def lose_reply(route):
    route.fetch()
    route.abort()


@on_one_client
def test_a_sentence_and_its_facts_light_each_other_in_markup_and_in_a_list(visit, provider):
    provider.answer = owner.reading
    more = json.dumps({"fields": {"body": {"format": "html"}, "points": {"items": [1, 3]}}})
    text = "<p>A <b>kettle</b> for £89.</p><p>Enjoy!</p>\n\nIt holds 2 litres\nLook"
    page = open_text(visit("/", model=provider.spec), text, more=more)
    expect(page.locator(".sentence.unread")).to_have_count(4)
    page.get_by_role("button", name="Have it read").click()
    expect(page.locator(".sentence.supported")).to_have_count(2)

    page.reload()
    box = page.locator(".sentence").first.bounding_box()
    page.mouse.move(box["x"] + 25, box["y"] + 10)
    assert "".join(page.locator(".fact.lit").all_text_contents()) == "The kettle costs £89."
    expect(page.locator("#tip")).to_have_text("Supported · The kettle costs £89.")
    page.locator(EDITOR).last.focus()
    page.keyboard.press("Control+Home")
    assert "".join(page.locator(".fact.lit").all_text_contents()) == "It holds 2 litres."
    page.locator(".fact").first.focus()
    expect(page.locator(".sentence.lit")).to_contain_text(["kettle"])


@on_one_client
def test_a_refusal_outlives_one_character_and_a_mending_is_seen_taken_and_undone(visit, provider):
    provider.answer = owner.model(lambda _: GOOD)
    page = open_text(visit("/", model=provider.spec), f"{GOOD} It is hand-thrown.")
    page.get_by_role("button", name="Have it read").click()
    expect(page.locator("#standing")).to_have_text("Rejected")
    page.fill(EDITOR, mine := f"{GOOD} It is hand-thrown.x")
    expect(page.locator("#findings")).to_contain_text("before it was edited")
    expect(page.get_by_role("button", name="Sign off")).to_be_disabled()

    page.get_by_role("button", name="Have it mended").click()
    expect(page.locator("#mending del")).to_have_text("It is hand-thrown.x")
    expect(page.locator(EDITOR)).to_have_value(mine)
    page.get_by_role("button", name="Take this version").click()
    expect(page.locator("#standing")).to_have_text("Corrected")
    page.get_by_role("button", name="Bring this text back").click()
    expect(page.locator("#standing")).to_have_text("Rejected")
    expect(page.locator(EDITOR)).to_have_value(mine)


@pytest.mark.parametrize(
    "context", [{}, {"viewport": {"width": 375, "height": 667}, "has_touch": True, "is_mobile": True}]
)
def test_a_clicked_finding_and_its_words_are_both_in_view(visit, context):
    filler = "It is a kettle.\n" * 80
    page = open_text(visit("/", context=context), f"{filler}{WRONG}\n{filler}")
    page.click(".findings .what")
    expect(page.locator(".findings li")).to_be_in_viewport(ratio=0.99)
    expect(page.locator(".mirror mark.error")).to_be_in_viewport(ratio=0.99)


def test_lost_replies_are_recovered_from_with_nothing_lost_or_done_twice(visit):
    page = open_text(visit("/"), GOOD)
    for name in ("edit", "waive", "sign-off"):
        page.route(f"**/{name}", lose_reply, times=1)
    page.fill(EDITOR, "A kettle.")
    expect(page.locator("#saving")).to_have_text("Not saved")
    page.fill(EDITOR, WRONG)
    page.get_by_role("button", name="Waive…").click()
    page.keyboard.type("Agreed")
    page.keyboard.press("Tab")
    page.keyboard.type("Ada\n")
    page.get_by_role("button", name="Sign off").click()
    expect(page.locator("#standing")).to_have_text("Signed off")
    expect(page.locator("#problem")).to_be_hidden()
    page.reload()
    expect(page.locator(EDITOR)).to_have_value(WRONG)


def test_a_reason_and_an_unsaved_edit_outlive_a_swap_and_a_reload(visit):
    page = open_text(visit("/"), WRONG)
    page.get_by_role("button", name="Waive…").click()
    page.keyboard.type("New price")
    page.fill(EDITOR, f"Look! {WRONG}")
    expect(page.locator("#saving")).to_have_text("Checked and saved")
    expect(page.locator("[name=reason]")).to_have_value("New price")
    hold(page, "**/edit", lambda: page.fill(EDITOR, f"See! {WRONG}"))
    page.reload()
    expect(page.locator("#edits ins")).to_have_text("See!")
    expect(page.get_by_role("textbox", name="Why may this stand?")).to_have_value("New price")


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", "Mine."), ("Take theirs", "Theirs.")])
def test_a_conflict_shows_both_texts_until_one_is_chosen(visit, choice, kept):
    page = open_text(visit("/"), GOOD)
    seen = page.locator("#standing").get_attribute("data-digest")
    page.request.post(f"{page.url}/edit", data={"seen": seen, "text": "Theirs."})
    page.fill(EDITOR, "Mine.")
    expect(page.locator("#conflict .changes")).to_have_text("Theirs. Mine.")
    page.reload()
    expect(page.locator(EDITOR)).to_have_value("Mine.")
    page.get_by_role("button", name=choice).click()
    expect(page.locator("#saving")).to_have_text("Checked and saved")
    assert f"<ins>{kept}</ins>" in page.request.get(page.url).text()


def test_j_goes_to_the_next_row_even_before_the_sign_off_is_answered(visit):
    page = open_row(visit("/"))
    signing = hold(page, "**/sign-off", lambda: page.keyboard.type("sAda\nj"))
    expect(page.locator("#signing input")).to_have_value("Ada")
    signing.continue_()
    page.wait_for_url("**/rows/3?*")
    assert owner.actions(2).read().sign_off.reviewer == "Ada"


def test_a_key_pressed_before_the_script_arrives_counts(visit):
    page = open_row(visit("/"))
    script = hold(page, "**/review.js", lambda: page.reload(wait_until="commit"))
    expect(page.locator(EDITOR)).to_be_visible()
    page.keyboard.press("j")
    script.continue_()
    page.wait_for_url("**/rows/3?*")


def test_a_reason_and_a_name_outlive_a_change_of_language(visit):
    page = open_text(visit("/"), WRONG)
    page.get_by_role("button", name="Waive…").click()
    page.fill("[name=reason]", "New price")
    page.fill(".findings [name=reviewer]", "Ada")
    page.click(".languages [lang=fr]")
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    expect(page.locator("[name=reason]:visible")).to_have_value("New price")
    for box in (".findings [name=reviewer]", "#signing input"):
        expect(page.locator(box)).to_have_value("Ada")


@on_one_client
def test_a_reading_that_hangs_is_paid_once_found_after_a_reload_and_cancelled(visit, provider):
    released = threading.Event()
    provider.answer = lambda seen: released.wait(60) and owner.reading(seen)
    page = open_text(visit("/", model=provider.spec), GOOD)
    other = page.context.new_page()
    other.goto(page.url)
    for tab in (page, other):
        tab.get_by_role("button", name="Have it read").click()
        expect(tab.locator("#working")).to_contain_text("the critic")
    page.reload()
    page.get_by_role("button", name="Cancel").click()
    for tab in (page, other):
        expect(tab.locator("#outcome")).to_contain_text("Cancelled")
        expect(tab.get_by_role("button", name="Have it read")).to_be_enabled()
    expect(page.locator(".sentence.unread")).to_have_count(2)
    assert len(provider.requests) == 1
    released.set()


@on_one_client
def test_a_failure_is_told_in_french_with_no_option_even_if_a_command_met_it(visit, provider):
    provider.answer = lambda seen: Say(status=400) if owner.role(seen) == "critic" else "A kettle for £89."
    owner.save("shop.csv", [{"product": "Kettle", "price": "£89"}])
    said, _ = start("batch", "shop.csv", "--model", provider.spec, "-o", "out.csv").communicate()
    assert "--call" in owner.table("out.csv")[0]["findings"], said
    page = visit("/page/batches", context={"locale": "fr-FR"}, model=provider.spec)
    page.get_by_role("link", name="shop.csv").click()
    page.click("#row-2")
    expect(page.locator("#findings")).to_contain_text("Le modèle a échoué : la requête a été refusée. Demandez")
    page.get_by_role("button", name="Faire relire").click()
    expect(page.locator("#outcome")).to_contain_text("comme relecteur : la requête a été refusée")
    expect(page.locator("#text")).not_to_contain_text("--")
