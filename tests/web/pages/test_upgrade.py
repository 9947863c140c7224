"""What the page and the command show of stored texts once the checks have changed."""

import dataclasses
import json
import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import arbitre
from arbitre.batch import intake
from tests.offer import PASS, WEAK, events, script
from tests.upgrade import use_checks
from tests.web.visitor import Screen, downloaded, listed, words

UNREAD = "No critic has read it"


class Shop:
    """A sheet of one row, on the command line and on the page."""

    def __init__(self, cli, client):
        self._cli, self._client = cli, client

    def run(self, *options, drafts=(), critic=(), sheet="shop.csv", language="en"):
        Path(sheet).write_text("product,price\nKettle,£89\n", encoding="utf-8")
        Path("template.yaml").write_text(f"language: {language}")
        model = script(writer=list(drafts[:1]), reviser=list(drafts[1:]), critic=list(critic))
        command = ["batch", sheet, "--brief", "template.yaml", "-o", "out.jsonl", "--trace", "trace.jsonl", "--json"]
        said = json.loads(self._cli(*command, "--max-rounds", len(drafts) or 1, "--model", model, *options).out)
        if "batch" in said:
            self.address = f"/page/batches/{said['batch']}"
        return said

    def written(self):
        assert self.run()["usage"]["calls"] == 0
        return events("out.jsonl")[0]

    def downloaded(self):
        return downloaded(self._client, self.address)[0]

    def screen(self):
        return Screen(self._client, f"{self.address}/rows/2")


@pytest.fixture
def shop(cli, client):
    return Shop(cli, client)


@pytest.fixture
def refuse(monkeypatch):
    use_checks(monkeypatch, "red", "tall")
    return lambda *faults, **how: use_checks(monkeypatch, *faults, **how)


def outcome(row):
    return row["status"], row["text"], row["rejected_text"]


def badges(client, address):
    return re.findall(r'data-status="(\w+)"', client.get(address).text)


@pytest.mark.parametrize("read", [Shop.written, Shop.downloaded])
def test_a_false_refusal_ends_with_its_fix_and_says_that_no_critic_read_the_text(shop, refuse, read):
    shop.run(drafts=["A red kettle."])
    refuse()
    row = read(shop)
    assert (outcome(row), UNREAD in row["findings"]) == (("accepted", "A red kettle.", ""), True)
    assert [event["status"] for event in events("trace.jsonl") if event["event"] == "end"] == ["rejected", "accepted"]
    assert arbitre.audit("trace.jsonl").problems == ()


def test_lists_counts_and_filters_follow_the_checks(shop, refuse, client):
    shop.run(drafts=["A red kettle."])
    assert (badges(client, "/page/batches"), listed(client, shop.address, rule="claim")) == (["rejected"], [2])
    refuse()
    assert (badges(client, "/page/batches"), listed(client, shop.address, rule="claim")) == (["accepted"], [])
    assert listed(client, shop.address, status="accepted") == [2]
    assert UNREAD in client.get(shop.address).text
    assert UNREAD in shop.screen().html
    shop.screen().sign()
    assert UNREAD in shop.downloaded()["findings"]


def test_that_no_critic_read_it_is_said_in_the_language_of_the_brief(shop, refuse):
    shop.run(drafts=["A red kettle."], language="fr")
    refuse()
    assert "Aucun modèle relecteur" in shop.downloaded()["findings"]


def test_an_accepted_text_with_a_new_error_keeps_its_text_and_comes_back(shop, refuse):
    shop.run(drafts=["A red kettle.", "A blue kettle."], critic=[PASS])
    for faults in (["blue"], ["blue", "green"]):
        refuse(*faults)
        assert outcome(shop.written()) == ("rejected", "", "A blue kettle.")
    refuse()
    assert (shop.written()["text"], shop.written()["findings"]) == ("A blue kettle.", "")


@pytest.mark.parametrize(
    ("critic", "status", "said"),
    [
        (WEAK, "rejected", "clarity scored 2"),
        (PASS | {"unsupported": ["by elves"]}, "rejected", "claim.unsupported"),
        (PASS | {"impossible": "Too few facts."}, "impossible", "Too few facts."),
    ],
)
def test_what_the_critic_objected_to_stays(shop, refuse, critic, status, said):
    shop.run(drafts=["A red kettle.", "A kettle by elves."], critic=[critic])
    for faults in (["kettle"], []):
        refuse(*faults)
        assert outcome(shop.written()) == (status, "", "A kettle by elves.")
    assert said in shop.written()["findings"]


def test_another_draft_that_now_passes_is_taken_and_then_kept(shop, refuse):
    shop.run(drafts=["A red kettle.", "A tall kettle."])
    refuse("tall")
    assert outcome(shop.written()) == ("accepted", "A red kettle.", "")
    refuse("red")
    assert outcome(shop.written()) == ("rejected", "", "A red kettle.")


@pytest.mark.parametrize("act", [Screen.waive, lambda screen: screen.edit("A tall pot.")], ids=["waived", "edited"])
def test_no_other_draft_is_taken_once_a_person_has_worked_on_the_row(shop, refuse, act):
    shop.run(drafts=["A red kettle.", "A tall kettle."])
    act(shop.screen())
    refuse("tall")
    assert shop.written()["status"] == "rejected"
    assert 'data-original="A tall kettle."' in shop.screen().html


def test_a_text_is_judged_once_and_that_is_no_attempt(shop, refuse, client):
    shop.run(drafts=["A red kettle."])
    shop.screen().edit("A red pot.")
    seen = refuse()
    assert badges(client, shop.address) == ["corrected"]
    seen.clear()
    shop.written()
    assert seen == ["A red pot."]  # An edit is checked whenever it goes into a file.
    seen.clear()
    assert (badges(client, shop.address), badges(client, "/page/batches"), seen) == (["corrected"], ["corrected"], [])
    with closing(sqlite3.connect("outputs/store.sqlite")) as database:
        assert database.execute("SELECT attempts FROM results").fetchall() == [(1,)]


def test_a_dry_run_counts_by_the_checks_of_today_and_stores_nothing(shop, refuse):
    shop.run(drafts=["A red kettle."])
    before = Path("outputs/store.sqlite").read_bytes()
    for faults, to_do in (([], 0), (["kettle"], 1)):
        refuse(*faults)
        assert shop.run("--dry-run", "--retry-rejected")["to_do"] == to_do
    assert Path("outputs/store.sqlite").read_bytes() == before


def test_a_row_written_again_shows_its_new_text(shop, refuse):
    shop.run(drafts=["A blue kettle."], critic=[PASS])
    refuse("blue")
    shop.run("--retry-rejected", drafts=["A kettle."], critic=[PASS])
    assert outcome(shop.downloaded()) == ("accepted", "A kettle.", "")


def test_sheets_with_other_choices_each_keep_their_verdict_on_a_shared_row(shop, refuse, client, monkeypatch):
    shop.run(drafts=["A red kettle."])
    first, layout = shop.address, intake.SheetInfo
    choices = {"colour": ("red", "blue")}
    monkeypatch.setattr(intake, "SheetInfo", lambda *a, **k: dataclasses.replace(layout(*a, **k), choices=choices))
    seen = refuse(upgrade=False)
    assert shop.run(sheet="other.csv")["usage"]["calls"] == 0
    seen.clear()
    assert (badges(client, first), badges(client, shop.address), seen) == (["rejected"], ["accepted"], [])
    choices["colour"] = ("red", "green")
    refuse("red", upgrade=False)
    assert shop.run(sheet="other.csv")["counts"]["rejected"] == 1


def test_a_sign_off_outlives_the_error_that_it_waived(shop, refuse, client):
    shop.run(drafts=["A red kettle."])
    screen = shop.screen()
    screen.waive()
    screen.sign()
    refuse()
    assert (shop.screen().standing, badges(client, shop.address)) == ("signed_off", ["signed_off"])


@pytest.fixture
def reopened(shop, refuse):
    shop.run(drafts=["A blue kettle."], critic=[PASS])
    shop.screen().sign("Grace")
    refuse("blue")
    return shop


def test_a_signed_text_with_a_new_error_needs_a_person(reopened, client):
    assert listed(client, reopened.address, status="reopened") == [2]
    assert re.search(r"Signed off by Grace .* No blue", words(client.get(reopened.address).text))
    assert re.search(r"Signed off by Grace \(\d+ \w+ \d{4}", words(reopened.screen().html))
    assert outcome(reopened.downloaded()) == outcome(reopened.written()) == ("rejected", "", "A blue kettle.")
    assert reopened.downloaded()["findings"].startswith("Signed off by Grace")


def test_a_new_waiver_needs_a_new_sign_off(reopened, client):
    screen = reopened.screen()
    screen.waive()
    assert (screen.standing, badges(client, reopened.address)) == ("reopened", ["reopened"])
    screen.sign("Ada")
    row = reopened.downloaded()
    assert (row["status"], row["findings"][:17]) == ("accepted", "Signed off by Ada")
    assert arbitre.audit("trace.jsonl").problems == ()


def test_a_signed_text_whose_error_goes_is_signed_again(reopened, refuse, client):
    assert badges(client, reopened.address) == ["reopened"]
    refuse()
    assert badges(client, reopened.address) == ["signed_off"]


def test_single_texts_are_judged_again_both_ways(client, refuse):
    Screen.pasted(client, "A red kettle.")
    Screen.pasted(client, "A blue kettle.")
    Screen.pasted(client, "A blue pot.").sign("Grace")
    assert badges(client, "/page/texts") == ["signed_off", "accepted", "rejected"]
    refuse("blue")
    assert badges(client, "/page/texts") == ["reopened", "rejected", "accepted"]
    assert re.search(r"Signed off by Grace .* No blue", words(client.get("/page/texts").text))


def test_a_single_text_that_a_model_wrote_is_treated_as_a_row(serve, refuse):
    client = serve(model=script(writer=["A red kettle."], reviser=["A tall kettle."]), max_rounds=2)
    written = client.post("/page/write", json={"facts": "The kettle costs £89."}).text
    refuse("tall")
    screen = Screen(client, re.search(r"/page/texts/\w+", written)[0])
    assert (screen.standing, UNREAD in screen.html) == ("accepted", True)
    assert "A red kettle." in client.get("/page/texts").text
