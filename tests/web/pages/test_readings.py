"""Giving a text under review to the critic or to the reviser, and what the critic's refusal outlives."""

import html
import json
import re
from pathlib import Path

import pytest

import arbitre
from arbitre.batch import open_records
from tests.batch import owner
from tests.offer import PASS, WEAK, events, script
from tests.provider import Say
from tests.web.visitor import FACTS, GOOD, WRONG, Screen, downloaded, finished, listed, upload, words

pytestmark = pytest.mark.parametrize("provider", ["openai"], indirect=True)

BOAST = "A kettle for £89, loved by chefs. It holds 2 litres."
FALSE = f"{GOOD} It is hand-thrown."


@pytest.fixture
def client(serve, provider):
    provider.answer = owner.model(lambda _: GOOD)
    return serve(model=provider.spec)


def refused(serve, evaluation):
    client = serve(model=script(writer=[BOAST], critic=[evaluation]), max_rounds=1)
    client.post("/page/write", json={"facts": FACTS})
    return Screen(client, f"/page/texts/{events()[0]['run']}")


def hand_over(screen, job):
    """The screen once the job has ended, and what was said of it."""
    lines = map(json.loads, screen.act(f"model/{job}").raise_for_status().text.splitlines())
    said = words("".join(line for line in lines if isinstance(line, str)))
    return Screen(screen.client, screen.address), said


def offers(screen):
    return [json.loads(html.unescape(one)) for one in re.findall(r'data-offer="(.*?)"', screen.html)]


@pytest.mark.parametrize(
    ("edit", "errors"),
    [
        *((BOAST[:at] + one + BOAST[at:], 1) for at, one in ((18, "x"), (20, "7"), (20, " "), (23, "."), (32, "x"))),
        (BOAST.replace("loved", "lovd"), 1),
        (BOAST.replace("chefs", "chafs"), 1),
        (BOAST.replace("loved by chefs", "with a lid"), 0),
        (GOOD, 0),
    ],
)
def test_an_edit_lifts_no_refusal_and_only_a_real_change_takes_the_finding_away(serve, provider, edit, errors):
    screen = refused(serve, PASS | {"unsupported": ["loved by chefs"]})
    screen.edit(edit)
    assert (screen.standing, words(screen.html).count("Error · Claim")) == ("rejected", errors)
    while "Waive…" in screen.html:
        key = re.search(r'data-act="waive".*?name="finding" value="(\w+)"', screen.html, re.DOTALL)[1]
        screen.act("waive", finding=key, reason="It is so", reviewer="Ada").raise_for_status()
    screen.sign()
    assert screen.standing == "signed_off"


def test_low_scores_are_lifted_by_better_ones_and_only_for_the_text_that_earned_them(serve, client, provider):
    screen = Screen(client, refused(serve, WEAK).address)
    screen.edit(f"{BOAST}x")
    assert screen.standing == "rejected"
    provider.answer = lambda seen: owner.reading(seen) | WEAK
    screen, said = hand_over(screen, "proofread")
    assert (screen.standing, said) == ("rejected", "The critic has read this text, and rejects it.")
    provider.answer = owner.reading
    screen.edit(GOOD)
    screen, _ = hand_over(screen, "proofread")
    assert screen.standing == "corrected"
    screen.edit(f"{BOAST}y")
    assert screen.standing == "rejected"


def test_low_scores_do_not_refuse_a_pasted_text(client, provider):
    provider.answer = lambda seen: owner.reading(seen) | WEAK
    assert hand_over(Screen.pasted(client, GOOD), "proofread")[0].standing == "accepted"


def test_a_rows_reading_blocks_is_listed_downloaded_and_traced_until_a_clean_one(client):
    sheet = "product,price,copy\nKettle,£89,A kettle for £89. It is hand-thrown.\n"
    address = finished(client, upload(client, sheet, check="copy"))
    screen, _ = hand_over(Screen(client, f"{address}/rows/2"), "proofread")
    assert (screen.sign().status_code, listed(client, address, status="rejected", rule="claim")) == (409, [2])
    [row] = downloaded(client, address)
    assert (row["status"], "Read by the critic" in row["findings"], "hand-thrown" in row["findings"]) == (
        "rejected",
        True,
        True,
    )
    screen.edit("A kettle for £89.")
    assert "The critic rejected it before this edit" in downloaded(client, address)[0]["findings"]
    screen, _ = hand_over(screen, "proofread")
    assert (screen.standing, downloaded(client, address)[0]["status"]) == ("corrected", "accepted")
    screen.sign()
    runs = [one["run"] for one in events() if one.get("purpose") == "proofread"]
    assert (events()[-4]["readings"], len(runs), arbitre.audit("trace.jsonl").ok) == (runs, 2, True)
    [sentence] = owner.actions(2).read().sentences
    assert (sentence.status, [fact.quote for fact in sentence.facts]) == ("supported", ["price: £89"])


def test_a_late_reading_accounts_for_unchanged_sentences_and_lifts_no_refusal(client, provider):
    screen, _ = hand_over(Screen.pasted(client, FALSE), "proofread")
    screen.edit(GOOD)

    def edit_meanwhile(seen):
        Screen(client, screen.address).edit("A kettle for £89. It whistles.")
        return owner.reading(seen)

    provider.answer = edit_meanwhile
    screen, said = hand_over(screen, "proofread")
    assert (screen.standing, re.findall(r'class="sentence (\w+)', screen.html)) == ("rejected", ["supported", "unread"])
    assert said.startswith("The text changed")
    screen.edit(GOOD)
    assert screen.standing == "corrected"


def test_a_mending_waits_to_be_taken_and_keeps_the_text_that_it_replaces(client):
    screen, _ = hand_over(Screen.pasted(client, FALSE), "mend")
    assert (screen.standing, offers(screen), "<del>It is hand-thrown.</del>" in screen.html) == (
        "rejected",
        [GOOD],
        True,
    )
    screen.edit(f"{FALSE} Mine.")
    screen.edit(GOOD)
    assert (screen.standing, offers(screen), "not read" in screen.html) == ("corrected", [f"{FALSE} Mine."], False)
    screen.edit(FALSE)
    assert screen.standing == "rejected"


def test_a_mending_can_be_declined_and_a_sound_text_needs_none(client):
    screen, _ = hand_over(Screen.pasted(client, WRONG), "mend")
    screen.act("decline")
    assert (screen.standing, offers(screen)) == ("rejected", [])
    screen, said = hand_over(Screen.pasted(client, GOOD), "mend")
    assert (offers(screen), said) == ([], "There is nothing to mend.")


def test_a_critic_that_fails_approves_nothing(client, provider):
    screen, _ = hand_over(Screen.pasted(client, FALSE), "proofread")
    screen.edit(GOOD)
    provider.answer = lambda _: "Lovely."
    screen, said = hand_over(screen, "proofread")
    assert (screen.standing, "has read" in said, bool(said)) == ("rejected", False, True)


def test_what_cannot_be_read_is_told_why(serve, client, provider):
    assert "Correct it first" in Screen.pasted(client, WRONG).act("model/proofread").json()["detail"]
    screen = Screen.pasted(serve(), GOOD)
    why = screen.act("model/mend").json()["detail"]
    assert ("need a language model" in why, why in words(screen.html), provider.requests) == (True, True, [])


def test_an_act_that_comes_twice_is_done_once(client):
    screen = Screen.pasted(client, GOOD)

    def twice(name, **body):
        before = screen.html
        screen.act(name, **body).raise_for_status()
        screen.html = before
        screen.act(name, **body).raise_for_status()

    twice("edit", text=WRONG)
    for name in ("waive", "withdraw", "waive"):
        twice(name, finding=screen.findings[0], **{"reason": "Agreed", "reviewer": "Ada"} if name == "waive" else {})
    twice("sign-off", reviewer="Ada")
    ends = [one["status"] for one in events() if one["event"] == "end"]
    assert ends == ["waived", "withdrawn", "waived", "signed_off"]


def sheet_of_week(cli, provider, price, stock):
    """Run a version of a sheet, and return the text that goes back to the shop."""
    owner.save("s.csv", [{"sku": "A1", "name": "Kettle", "price": price, "stock": stock, "copy": ""}])
    Path("t.yaml").write_text("language: en\nhide: [sku]\ncolumn: copy\n", encoding="utf-8")
    cli("batch", "s.csv", "--brief", "t.yaml", "-o", "out.csv", "--export", "back.csv", "--model", provider.spec)
    assert arbitre.audit(owner.TRACE).problems == ()
    return owner.table("out.csv")[0]["text"]


def latest_row(client):
    with open_records() as records:
        return Screen(client, f"/page/batches/{records.batches()[0].id}/rows/2")


@pytest.mark.parametrize(("price", "stock"), [("£89", "3"), ("£79", "7")])
def test_a_refusal_follows_its_text_into_next_week(client, cli, provider, price, stock):
    provider.answer = lambda seen: PASS if owner.role(seen) == "critic" else "A kettle for £89. It is hand-thrown."
    assert sheet_of_week(cli, provider, "£89", "7")
    provider.answer = lambda seen: owner.reading(seen) if owner.role(seen) == "critic" else Say(status=400)
    hand_over(latest_row(client), "proofread")
    assert sheet_of_week(cli, provider, price, stock) == ""
    assert "hand-thrown" not in Path("back.csv").read_text(encoding="utf-8")
    assert latest_row(client).standing == "rejected"


def test_a_clean_reading_and_the_text_that_a_mending_replaced_follow_too(client, cli, provider):
    provider.answer = owner.model(lambda _: "A kettle for £89.")
    sheet_of_week(cli, provider, "£89", "7")
    screen = latest_row(client)
    screen.edit(mine := "Our kettle is £89. It is hand-thrown.")
    provider.answer = owner.model(lambda _: "Our kettle is £89.")
    screen, _ = hand_over(screen, "mend")
    screen.edit(offers(screen)[0])
    provider.requests.clear()
    assert sheet_of_week(cli, provider, "£89", "3") == "Our kettle is £89."
    screen = latest_row(client)
    assert (screen.standing, offers(screen), provider.requests) == ("corrected", [mine], [])


def test_a_refusal_follows_a_single_text_under_a_new_brief(client):
    screen, _ = hand_over(Screen.pasted(client, FALSE), "proofread")
    screen.edit(GOOD)
    told = client.post(f"{screen.address}/brief", json={"facts": f"{FACTS} It weighs 3 kg."}).text
    assert Screen(client, re.search(r"/page/texts/\w+", told)[0]).standing == "rejected"


def test_a_rejected_row_with_one_more_character_stays_out_of_counts_and_exports(client, cli, provider):
    provider.answer = lambda seen: WEAK if owner.role(seen) == "critic" else "A kettle for £89."
    sheet_of_week(cli, provider, "£89", "7")
    screen = latest_row(client)
    screen.edit("A kettle for £89.x")
    address = screen.address.removesuffix("/rows/2")
    assert [listed(client, address, status=one) for one in ("rejected", "corrected")] == [[2], []]
    for stock in ("7", "3"):
        assert sheet_of_week(cli, provider, "£89", stock) == ""
        assert "A kettle" not in Path("back.csv").read_text(encoding="utf-8")
    latest_row(client).sign()
    assert sheet_of_week(cli, provider, "£89", "3") == "A kettle for £89.x"


def test_a_mending_that_the_critic_could_not_read_is_still_offered(client, provider):
    provider.answer = lambda seen: Say(status=400) if owner.role(seen) == "critic" else GOOD
    screen, _ = hand_over(Screen.pasted(client, WRONG), "mend")
    assert (offers(screen), "has not approved this version" in screen.html) == ([GOOD], True)
