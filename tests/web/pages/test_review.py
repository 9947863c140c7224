import json
from pathlib import Path

import pytest

import arbitre
from tests.offer import PASS, events, script
from tests.web.visitor import FACTS, GOOD, WRONG, Screen, words


def test_an_edit_is_checked_and_kept_and_stays_out_of_the_trace(client):
    screen = Screen.pasted(client, WRONG)
    assert (screen.standing, len(screen.findings)) == ("rejected", 1)
    screen.edit(GOOD)
    assert (screen.standing, screen.findings) == ("corrected", [])
    assert "<del>£98.</del> <ins>£89.</ins>" in screen.html
    assert Screen(client, screen.address).standing == "corrected"
    assert f"{GOOD}" in words(client.get("/page/texts").text)
    assert not Path("trace.jsonl").exists()


def test_an_edit_that_brings_in_an_error_loses_the_acceptance(client):
    screen = Screen.pasted(client, GOOD)
    screen.edit(WRONG)
    assert screen.standing == "rejected"
    screen.edit(GOOD)
    assert screen.standing == "accepted"


def test_a_sign_off_is_a_run_that_an_audit_recomputes(client):
    screen = Screen.pasted(client, GOOD)
    screen.sign()
    screen.sign()
    start, verdict, sign_off, end = events()
    assert (start["job"], start["brief"]["facts"]) == ("review", FACTS)
    assert (verdict["text"], verdict["passed"]) == (GOOD, True)
    assert (sign_off["event"], sign_off["reviewer"], sign_off["waivers"]) == ("sign_off", "Ada", [])
    assert (end["status"], screen.standing) == ("signed_off", "signed_off")
    assert arbitre.audit("trace.jsonl").ok


def test_a_sign_off_outlives_the_server(serve):
    screen = Screen.pasted(serve(), GOOD)
    screen.sign()
    assert "Signed off by Ada" in Screen(serve(), screen.address).html


def test_a_sign_off_holds_for_the_exact_text_alone(client):
    screen = Screen.pasted(client, GOOD)
    screen.sign()
    screen.edit(GOOD + " ")
    assert screen.standing == "accepted"
    assert "The sign-off by Ada has lapsed" in screen.html
    screen.edit(GOOD)
    assert screen.standing == "signed_off"


def test_an_unwaived_error_cannot_be_signed_off(client):
    screen = Screen.pasted(client, WRONG)
    refused = screen.sign()
    assert (refused.status_code, refused.json()["detail"]) == (409, "1 error to correct or waive before signing off")
    assert not Path("trace.jsonl").exists()


def test_a_warning_does_not_stand_in_the_way(client):
    screen = Screen.pasted(client, WRONG, more="severity: {figure: warning}")
    assert (len(screen.findings), screen.sign().status_code, screen.standing) == (1, 200, "signed_off")


@pytest.mark.parametrize("reason", ["", "  ", "\u200b", "-"])
def test_a_waiver_needs_a_reason(client, reason):
    refused = Screen.pasted(client, WRONG).waive(reason)
    assert (refused.status_code, refused.json()["detail"]) == (422, "A waiver needs a reason.")


def test_a_sign_off_needs_a_name_and_a_text(client):
    screen = Screen.pasted(client, GOOD)
    assert screen.sign(" ").json()["detail"] == "Give your name."
    screen.edit("")
    screen.waive()
    assert screen.sign().json()["detail"] == "There is no text."


def test_a_waiver_allows_the_sign_off_and_both_are_traced(client):
    screen = Screen.pasted(client, WRONG)
    screen.waive()
    assert screen.standing == "rejected"
    screen.sign("Grace")
    assert screen.standing == "signed_off"
    waiver, sign_off = (event for event in events() if event["event"] in ("waiver", "sign_off"))
    assert (waiver["reason"], waiver["reviewer"], waiver["finding"]["rule"]) == ("Agreed with sales", "Ada", "figure")
    assert sign_off["waivers"] == [{key: waiver[key] for key in ("finding", "reason", "reviewer", "run")}]
    assert arbitre.audit("trace.jsonl").ok


def test_a_waiver_lasts_as_long_as_its_sentence(client):
    screen = Screen.pasted(client, WRONG)
    screen.waive()
    screen.edit(f"Good morning. {WRONG} Enjoy it.")
    assert "Waived by Ada" in screen.html
    screen.edit(WRONG.replace("A kettle", "A spare lid"))
    assert screen.sign().status_code == 409


def test_waiving_one_finding_leaves_its_twin(client):
    screen = Screen.pasted(client, "A kettle for £98. A lid for £98.")
    screen.waive()
    assert screen.sign().json()["detail"].startswith("1 error")


def test_withdrawing_a_waiver_ends_the_sign_off_for_good(client):
    screen = Screen.pasted(client, WRONG)
    screen.waive()
    screen.sign()
    screen.act("withdraw", finding=screen.findings[0])
    assert (screen.standing, events()[-2]["withdraws"]) == ("rejected", events()[0]["run"])
    screen.waive("Another reason")
    assert screen.standing == "rejected"


def test_nobody_signs_or_overwrites_a_text_that_they_have_not_seen(client):
    mine = Screen.pasted(client, GOOD)
    Screen(client, mine.address).edit("A kettle for £89.")
    assert [mine.sign().status_code, mine.act("edit", text="Mine.").status_code] == [409, 409]


def test_a_sign_off_that_the_trace_refuses_is_not_stored(client):
    screen = Screen.pasted(client, GOOD)
    Path("trace.jsonl").mkdir()
    assert screen.sign().status_code == 500
    assert Screen(client, screen.address).standing == "accepted"


def test_the_critics_finding_stays_until_its_words_go(serve):
    text = "A kettle for £89, loved by chefs."
    model = script(writer=[text], critic=[PASS | {"unsupported": ["loved by chefs"]}])
    client = serve(model=model, max_rounds=1)
    client.post("/page/write", json={"facts": FACTS})
    screen = Screen(client, f"/page/texts/{events()[0]['run']}")
    screen.edit(f"New! {text}")
    assert (screen.standing, screen.sign().status_code) == ("rejected", 409)
    screen.edit("A kettle for £89.")
    assert (screen.standing, screen.sign().status_code) == ("rejected", 200)
    assert events()[-4]["reviews"] == events()[0]["run"]
    assert arbitre.audit("trace.jsonl").ok


def test_each_field_has_its_own_editor_and_verdict(client):
    screen = Screen.pasted(client, f"A kettle\n\n{WRONG}", more=json.dumps({"fields": {"title": {}, "body": {}}}))
    assert "Error · Figure · body" in words(screen.html)
    screen.edit({"title": "A kettle", "body": GOOD})
    screen.sign()
    assert events()[1]["fields"] == {"title": "A kettle", "body": GOOD}
    assert arbitre.audit("trace.jsonl").ok


def test_an_unknown_text_is_said_in_the_readers_language(client):
    response = client.get("/page/texts/nothing", headers={"Accept": "text/html", "Accept-Language": "de, fr-CH;q=0.9"})
    assert (response.status_code, "Il n'y a rien à cette adresse." in words(response.text)) == (404, True)


def test_a_long_list_of_findings_is_cut_and_the_rest_still_block(client):
    screen = Screen.pasted(client, " ".join(f"It costs £{price}." for price in range(1001, 1104)))
    assert (len(screen.findings), "3 more findings are marked" in screen.html) == (100, True)
    assert screen.sign().json()["detail"].startswith("103 errors")
