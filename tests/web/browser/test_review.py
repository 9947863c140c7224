"""Reading and signing texts, in a browser."""

import threading
from pathlib import Path

import pytest

import arbitre
from tests.batch import owner
from tests.batch.shop import start
from tests.offer import EXAMPLES, PASS, events, script
from tests.web.visitor import FACTS, GOOD, SHEET, WRONG, rows_of

expect = pytest.importorskip("playwright.sync_api").expect

MARKUP = '</textarea><img src=x onerror="document.title=1"><b class="injected">{{ 7 * 7 }}</b>'


def paste(page, text, facts=FACTS):
    page.fill("[name=facts]", facts)
    page.get_by_text("I already have a text").click()
    page.fill("[name=text]", text)
    page.get_by_role("button", name="Check this text").click()
    page.wait_for_url("**/texts/*")


def point_at(page, locator):
    box = locator.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_upload_a_sheet_find_a_rejected_row_fix_it_sign_it_off_and_download_it(visit):
    Path("shop.csv").write_text(SHEET, encoding="cp1252")
    page = visit("/")
    page.get_by_role("link", name="Batches").click()
    page.set_input_files("[name=sheet]", "shop.csv")
    page.get_by_label("What to do").select_option(label="Check the texts in “copy”")
    page.get_by_role("button", name="Start").click()

    expect(page.locator("#live:not([data-running])")).to_be_visible()
    page.get_by_role("link", name="Rejected 2").click()
    page.wait_for_url("**status=rejected")
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    page.wait_for_url("**/rows/3?*")
    expect(page.locator(".mirror mark.error")).to_contain_text("43")
    expect(page.get_by_role("button", name="Sign off")).to_be_disabled()

    page.locator(".editor textarea").fill("A teapot for £34.")
    expect(page.locator("#standing")).to_have_text("Corrected")
    page.keyboard.press("Escape")
    page.keyboard.press("s")
    page.keyboard.type("Ada\n")
    expect(page.locator("#signing")).to_contain_text("Signed off by Ada")

    page.keyboard.press("j")
    page.wait_for_url("**/rows/5?*")
    expect(page.locator("#signing input")).to_have_value("Ada")
    page.keyboard.press("u")
    expect(page.locator("#row-5")).to_be_focused()
    with page.expect_download() as download:
        page.get_by_role("link", name="Report CSV").click()

    teapot, pan = rows_of(Path(download.value.path()).read_bytes())[1::2]
    assert (teapot["text"], teapot["status"]) == ("A teapot for £34.", "accepted")
    assert "Signed off by Ada" in teapot["findings"]
    assert (pan["text"], pan["status"]) == ("", "rejected")
    assert [event["reviewer"] for event in events() if event["event"] == "sign_off"] == ["Ada"]
    assert arbitre.audit("trace.jsonl").ok


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_a_round_is_shown_while_the_next_is_still_being_written(visit, provider):
    go_on = threading.Event()
    replies = iter([WRONG, GOOD, PASS])
    provider.answer = lambda _: (len(provider.requests) == 1 or go_on.wait(30)) and next(replies)
    page = visit("/", model=provider.spec)
    page.fill("[name=facts]", FACTS)
    page.get_by_role("button", name="Write").click()
    expect(page.locator(".round")).to_contain_text(["1 error"])
    expect(page.locator("#working")).to_be_visible()
    go_on.set()
    page.get_by_role("link", name="Review this text").click()
    expect(page.locator(".chart")).to_have_count(3)
    expect(page.locator(".history del")).to_have_text("£98.")


def test_a_figure_lights_its_fact_however_it_is_reached_even_after_emoji(visit):
    page = visit("/")
    paste(page, "🫖🫖🫖🫖 A kettle for £89. It holds 2 litres.", f"🇬🇧 {FACTS}")
    price, capacity = page.locator(".mirror mark.supported").all()
    lit = page.locator(".fact.lit")
    point_at(page, price)
    expect(lit).to_contain_text("89")
    expect(page.locator("#tip")).to_contain_text("In the brief")
    page.mouse.move(0, 0)
    expect(lit).to_have_count(0)

    capacity.focus()
    expect(lit).to_contain_text("2")
    page.keyboard.press("Enter")
    selected = page.locator(".editor textarea").evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)")
    assert selected == capacity.text_content()


def test_marks_keep_to_their_words_while_the_check_is_on_its_way(visit):
    page = visit("/")
    paste(page, GOOD)
    marked = page.locator(".mirror mark").all_text_contents()
    page.route("**/edit", lambda _: None)
    page.keyboard.press("e")
    page.keyboard.press("Control+Home")
    page.keyboard.type("😀 New!\nxx")
    page.keyboard.press("Backspace")
    assert page.locator(".mirror").text_content() == f"😀 New!\nx{GOOD}"
    assert page.locator(".mirror mark").all_text_contents() == marked


def test_waive_sign_off_then_see_it_lapse_on_an_edit(visit):
    page = visit("/")
    paste(page, WRONG)
    page.get_by_role("button", name="Waive…").click()
    page.keyboard.type("New price from Monday")
    page.keyboard.press("Tab")
    page.keyboard.type("Ada\n")
    expect(page.locator(".findings")).to_contain_text("Waived by Ada: New price from Monday")
    page.get_by_role("button", name="Sign off").click()
    expect(page.locator("#standing")).to_have_text("Signed off")
    page.locator(".editor textarea").fill(f"{WRONG} Enjoy.")
    expect(page.locator("#signing")).to_contain_text("The sign-off by Ada has lapsed")
    page.get_by_role("button", name="Restore the original").click()
    expect(page.locator("#standing")).to_have_text("Signed off")


def test_leaving_at_once_loses_no_typing_and_a_failed_save_says_so(visit):
    page = visit("/")
    paste(page, WRONG)
    page.route("**/edit", lambda route: route.abort())
    page.locator(".editor textarea").fill("A kettle.")
    expect(page.locator("#problem")).to_contain_text("The server did not answer")
    expect(page.locator("#saving")).to_have_text("Not saved")
    page.unroute("**/edit")
    page.locator(".editor textarea").fill(GOOD)
    page.click("#up")
    expect(page.locator(".rows")).to_contain_text(GOOD)


def test_markup_in_a_brief_or_from_a_model_stays_text(visit):
    replies = {"writer": [MARKUP], "critic": [PASS], "assistant": [{"tool": MARKUP, "arguments": {MARKUP: 1}}, MARKUP]}
    page = visit("/", model=script(**replies), max_rounds=1)

    def assert_shown_as_text(selector):
        expect(page.locator(selector).first).to_contain_text('<b class="injected">')
        assert page.locator("main :is(img, .injected)").count() == 0

    for name in ("task", "facts", "voice", "must_include"):
        page.fill(f"[name={name}]", MARKUP)
    page.get_by_role("button", name="Write").click()
    assert_shown_as_text(".round")
    page.get_by_role("link", name="Review this text").click()
    assert_shown_as_text(".facts")
    expect(page.locator(".editor textarea")).to_have_value(MARKUP)
    page.goto("/page/batches")
    page.set_input_files(
        "[name=sheet]", {"name": "a.csv", "mimeType": "text/csv", "buffer": f"a,{MARKUP}\n1,2".encode()}
    )
    assert_shown_as_text(".sample")
    page.goto("/page/ask")
    page.fill("[name=question]", MARKUP)
    page.keyboard.press("Enter")
    assert_shown_as_text(".exchange")


def test_enter_with_the_token_ask_and_approve_in_french_on_a_narrow_screen(visit):
    token, folder = "a-token-of-some-length", EXAMPLES / "assistant"
    phone = {"locale": "fr-FR", "viewport": {"width": 340, "height": 700}, "color_scheme": "dark"}
    page = visit(
        "/", context=phone, token=token, tools=(folder / "enrol.py",), model=f"script:{folder}/enrol-script.yaml"
    )
    page.get_by_label("Jeton").fill(token)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Demander").click()
    page.wait_for_url("**/ask/*")
    page.get_by_label("Votre question").fill("Enrol Ada Lovelace on the Docker course")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Autoriser").click()
    expect(page.locator(".exchange").first).to_contain_text("Ada Lovelace is enrolled")
    expect(page.locator('.exchange [data-status="pending"]')).to_have_count(0)
    assert "INF-402" in Path("outputs/enrolments.jsonl").read_text()

    widths = [page.evaluate("document.documentElement.scrollWidth")]
    page.goto("/page/write?example=faulty")
    widths.append(page.evaluate("document.documentElement.scrollWidth"))
    page.get_by_role("button", name="Vérifier ce texte").click()
    page.wait_for_url("**/texts/*")
    page.get_by_role("button", name="Déroger…").first.click()
    assert [*widths, page.evaluate("document.documentElement.scrollWidth")] == [340] * 3


def test_a_sheet_chosen_before_the_script_arrives_is_read(visit):
    Path("shop.csv").write_text(SHEET, encoding="utf-8")
    page, held = visit("/"), []
    page.route("**/upload.js", lambda route: held.append(route))
    page.goto("/page/batches", wait_until="commit")
    page.set_input_files("[name=sheet]", "shop.csv")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page.get_by_label("What to do")).to_be_visible()


def test_only_a_text_that_is_fit_to_publish_can_be_copied(visit):
    page = visit("/page/write", context={"permissions": ["clipboard-read", "clipboard-write"]})
    paste(page, WRONG)
    copy = page.get_by_role("button", name="Copy")
    expect(copy).to_be_disabled(timeout=2000)
    page.fill(".editor textarea", GOOD)
    copy.click()
    assert page.evaluate("navigator.clipboard.readText()") == GOOD
    page.fill(".editor textarea", WRONG)
    assert copy.is_disabled()


def test_a_changed_text_shows_what_changed_and_a_person_takes_the_figure_that_is_offered(visit):
    for price in ("£18", "£20"):
        Path("shop.csv").write_text(f"name,price\nTern,{price}\nWren,{price}\n", encoding="utf-8")
        with start("batch", "shop.csv", "-o", "out.csv") as command:
            command.communicate()
        if price == "£18":
            owner.sign(2)
            owner.edit(3, "Meet the Wren, at £18.")
    page = visit("/page/batches")
    page.locator(".rows a").click()
    page.locator("#row-2").click()
    expect(page.locator("#news")).to_contain_text("Since Ada signed it")
    assert [page.locator(f"#news {tag}").inner_text() for tag in ("del", "ins")] == ["£18", "£20"]

    page.goto(page.url.replace("rows/2", "rows/3"))
    expect(page.locator("#standing")).to_have_text("Facts changed")
    page.get_by_role("button", name="Take the new figures").click()
    expect(page.locator("#standing")).to_have_text("Corrected")
    expect(page.locator(".editor textarea")).to_have_value("Meet the Wren, at £20.")
    expect(page.locator("#news")).to_be_hidden()


def test_an_edit_is_saved_as_soon_as_the_token_is_given_again(visit):
    token = "a-token-of-some-length"
    page = visit("/page/write", token=token)
    page.get_by_label("Token").fill(token)
    page.keyboard.press("Enter")
    paste(page, GOOD)
    page.wait_for_load_state()
    page.context.clear_cookies()
    page.fill(".editor textarea", f"{GOOD} Enjoy.")
    page.get_by_label("Token").fill(token)
    expect(page.locator("#saving")).to_have_text("Not saved")
    page.keyboard.press("Enter")
    expect(page.locator("#saving")).to_have_text("Checked and saved")


def test_the_first_edit_says_that_somebody_has_changed_the_brief(visit):
    page = visit("/page/write")
    paste(page, GOOD)
    other = page.context.new_page()
    other.goto(f"{page.url}/brief")
    other.fill("[name=facts]", f"{FACTS}\nColour: blue")
    other.get_by_role("button", name="Update the text").click()
    expect(other.locator(".versions [aria-current]")).to_be_visible()
    page.fill(".editor textarea", f"{GOOD} Enjoy.")
    expect(page.locator("#superseded")).to_contain_text("earlier version")
