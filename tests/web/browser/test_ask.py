import json
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from arbitre.store import approvals
from tests.offer import EXAMPLES

expect = pytest.importorskip("playwright.sync_api").expect

ENROL = EXAMPLES / "assistant/enrol.py"
TOKEN = "a-token-of-some-length"


def ask(page, question):
    expect(page.locator("#ask .primary")).to_be_enabled()
    page.fill("[name=question]", question)
    page.keyboard.press("Enter")


def test_a_conversation_outlives_a_change_of_language_and_a_restart(visit):
    page = visit("/page/ask")
    ask(page, "Avez-vous une formation Docker ?")
    expect(page.locator(".exchange")).to_contain_text("INF-402")
    page.get_by_title("Français").click()
    page.wait_for_selector("html[lang=fr]")
    page.wait_for_load_state()
    ask(page, "et pour trois personnes ?")
    expect(page.locator(".exchange .prose")).to_contain_text(["INF-402", "1250 × 3 = 3750"])

    page = visit(urlsplit(page.url).path)
    expect(page.locator(".exchange")).to_have_count(2)
    page.get_by_role("link", name="New conversation").click()
    expect(page.locator(".exchange")).to_have_count(0)
    page.get_by_role("link", name="Avez-vous une formation Docker ?").click()
    expect(page.locator(".exchange")).to_have_count(2)


def test_a_question_typed_while_an_answer_arrives_stays_through_a_reload(visit, provider, held):
    page = visit("/page/ask", model=provider.spec)
    ask(page, "The first")
    expect(page.locator(".exchange .working")).to_be_visible()
    page.keyboard.type("The second")
    page.reload()
    expect(page.locator(".exchange .working")).to_be_visible()
    held.release()
    expect(page.locator(".exchange .prose")).to_be_visible()
    expect(page.locator("[name=question]")).to_have_value("The second")


def test_one_click_or_one_held_key_decides_one_call(visit, cli):
    for learner in ("Ada", "Bob", "Eve"):
        cli("call", "enrol", json.dumps({"learner": learner, "course": "INF-402"}), "--tools", ENROL)
    page = visit("/page/ask", tools=(ENROL,))
    decisions = []
    page.on("request", lambda request: request.url.endswith("/approve") and decisions.append(request.url))
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    approve = page.get_by_role("button", name="Approve").first
    approve.click()
    expect(page.locator("#decided")).to_contain_text("Ada")
    page.mouse.down()
    page.mouse.up()
    page.clock.resume()
    expect(approve).to_be_enabled()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)

    approve.focus()
    page.keyboard.down("Enter")
    expect(page.locator("#decided")).to_contain_text("Bob")
    expect(approve).to_be_enabled()
    page.keyboard.down("Enter")
    page.reload()
    assert (len(decisions), [call.arguments["learner"] for call in approvals.waiting()]) == (2, ["Eve"])


def test_a_call_of_unknown_outcome_is_set_apart_and_private_columns_are_named(visit, cli):
    cli("call", "enrol", '{"learner": "Ada", "course": "INF-402"}', "--tools", ENROL)
    approvals.claim(approvals.waiting()[0].id, approved=True)
    Path("courses.csv").write_text("Title,Price,Internal notes\nPottery,£90,Drop it\n", "utf-8")
    page = visit("/page/ask", tools=(ENROL,), catalogue=Path("courses.csv"))
    expect(page.locator("#unknown")).to_be_visible()
    expect(page.locator("#unknown")).to_contain_text("Ada")
    expect(page.locator("[data-decide], [data-status]")).to_have_count(0)
    expect(page.locator("#withheld .term")).to_have_text(["Internal notes"])


def test_a_link_leads_through_the_token_and_a_lost_session_loses_nothing(visit):
    link = "/page/ask/0123456789ab?from=a%26b"
    page = visit(link, token=TOKEN)
    page.get_by_title("Français").click()
    page.get_by_label("Jeton").fill(TOKEN)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: url.endswith(link))

    page.context.clear_cookies(name="arbitre_access")
    ask(page, "6 x 7")
    for said, token in (("Votre session a pris fin", "wrong"), ("Ce n'est pas le bon jeton", TOKEN)):
        expect(page.get_by_role("alert")).to_contain_text(said)
        page.get_by_label("Jeton").fill(token)
        page.get_by_role("button", name="Entrer").click()
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_role("button", name="Demander").click()
    expect(page.locator(".exchange")).to_contain_text("6 × 7 = 42")

    page.get_by_role("button", name="Se déconnecter").click()
    page.wait_for_url("**/page/token")
    page.goto(link)
    assert urlsplit(page.url).path == "/page/token"
