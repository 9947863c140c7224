"""A shop's store and trace, as the first release really left them (see released/make_shop.py)."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

import arbitre
from arbitre import checks, languages
from arbitre.store import format_1
from arbitre.web.app import create_app
from arbitre.web.settings import Settings
from tests.offer import ROOT, events, script
from tests.upgrade import fault, use_checks
from tests.web.visitor import Screen, listed

SHOP = ROOT / "tests/released/shop"
SEEN = json.loads((SHOP / "seen.json").read_text(encoding="utf-8"))
PLAIN, FIELDS, CHECKED, COMPOSED = SEEN["downloads"]


@pytest.fixture(autouse=True)
def _shop(_isolated):
    shutil.copytree(SHOP, ".", dirs_exist_ok=True)
    Path("outputs").mkdir()
    shutil.move("store.sqlite", "outputs")


@pytest.fixture(autouse=True)
def _reworded(monkeypatch):
    """Nothing may rest on today's messages being those of the first release."""
    for code in languages.CODES:
        for rule, table in languages.load(code, "findings").items():
            for key in table if rule not in ("located", "keyed", "report") else ():
                monkeypatch.setitem(table, key, "reworded")
        monkeypatch.setitem(languages.load(code, "workshop"), "unsupported", "reworded")


@pytest.fixture
def page():
    with TestClient(create_app(Settings(trace=Path("trace.jsonl"))), base_url="http://127.0.0.1:8000") as client:
        yield client


def run(cli, sheet, *options):
    """The summary of a batch whose model has no reply to give, and its address on the page."""
    summary = json.loads(cli("batch", sheet, "-o", "out.jsonl", "--json", "--model", script(), *options).out)
    return summary, f"/page/batches/{summary['batch']}"


def published(rows):
    """The first release had no column `review`."""
    return [{column: cell for column, cell in row.items() if column not in ("findings", "review")} for row in rows]


def download(page, address):
    return page.get(f"{address}/download.json").json()


@pytest.mark.parametrize("address", [PLAIN, FIELDS, CHECKED], ids=["plain", "fields", "checked"])
def test_a_batch_is_downloaded_as_it_was_left(page, address):
    assert published(download(page, address)) == published(SEEN["downloads"][address])


@pytest.mark.parametrize(
    ("sheet", "template", "left"),
    [("plain.csv", "plain.yaml", PLAIN), ("fields.csv", "fields.yaml", FIELDS), ("plain.csv", "earlier.yaml", PLAIN)],
    ids=["plain", "fields", "results that no row holds"],
)
def test_nothing_is_paid_for_again_and_reviews_follow_their_rows(cli, page, sheet, template, left):
    summary, address = run(cli, sheet, "--brief", template)
    assert (summary["to_do"], summary["usage"]["calls"]) == (0, 0)
    assert published(download(page, address)) == published(SEEN["downloads"][left])
    signed = [number for number, row in enumerate(download(page, address), 2) if row["review"] == "signed"]
    assert signed == listed(page, address, status="signed_off") == ([3, 5] if left == PLAIN else [2])


def test_a_checked_column_keeps_its_edits_under_other_checks(cli, page, monkeypatch):
    monkeypatch.setattr(checks, "VERSION", checks.VERSION + 1)
    _, address = run(cli, "checked.csv", "--check", "copy")
    assert published(download(page, address)) == published(SEEN["downloads"][CHECKED])
    assert "reworded" in events("out.jsonl")[1]["findings"]


@pytest.mark.parametrize(("address", "count"), SEEN["waivers"].items(), ids=["en", "fr"])
def test_each_kind_of_finding_keeps_its_waiver(page, address, count):
    screen = Screen(page, address)
    assert (screen.standing, screen.html.count("Agreed with sales")) == ("signed_off", count)


def test_a_waiver_still_lapses_with_its_sentence_and_can_be_withdrawn(page):
    pan = Screen(page, f"{PLAIN}/rows/5")
    pan.edit("A pan for £50. It also has 2 lids.")
    assert (pan.standing, "Agreed with sales" in pan.html) == ("rejected", False)
    pan.edit("A pan for £50. It has 2 lids.")
    assert pan.standing == "signed_off"
    pan.act("withdraw", finding=pan.findings[0])
    assert pan.standing == "rejected"


def test_sign_offs_outlive_the_errors_that_they_waived(page, monkeypatch):
    use_checks(monkeypatch)
    assert (listed(page, PLAIN, status="signed_off"), listed(page, FIELDS, status="signed_off")) == ([3, 5], [2])
    assert [Screen(page, address).standing for address in SEEN["waivers"]] == ["signed_off"] * 2


def test_a_sign_off_that_an_edit_had_undone_comes_back_with_its_text(page, monkeypatch):
    shutil.copy(SHOP / "store.sqlite", "outputs")
    with closing(sqlite3.connect("outputs/store.sqlite")) as database, database:
        database.execute("UPDATE reviews SET edit = '\"A pan.\"', standing = 'corrected' WHERE edit LIKE '%2 lids%'")
    use_checks(monkeypatch)
    pan = Screen(page, f"{PLAIN}/rows/5")
    assert pan.standing == "corrected"
    pan.edit("A pan for £50. It has 2 lids.")
    assert pan.standing == "signed_off"


@pytest.mark.parametrize(
    ("found", "standing"),
    [(fault("2", "figure.changed"), "signed_off"), (fault("£50", "figure.changed"), "reopened")],
    ids=["the fault that was waived", "another"],
)
def test_a_signed_text_needs_a_person_only_for_a_new_fault(page, monkeypatch, found, standing):
    use_checks(monkeypatch, found)
    assert 5 in listed(page, PLAIN, status=standing)
    assert "Signed off by Grace" in Screen(page, f"{PLAIN}/rows/5").html


def test_what_the_critic_said_still_stands(page):
    assert Screen(page, f"{PLAIN}/rows/4").sign().status_code == 409
    assert download(page, PLAIN)[4]["findings"] == SEEN["downloads"][PLAIN][4]["findings"]


def test_stored_findings_get_their_codes(page):
    assert listed(page, PLAIN, rule="claim.unsupported") == [4]
    assert listed(page, FIELDS, rule="figure.invented") == [3]
    assert listed(page, PLAIN, rule="figure") == [3, 5]


@pytest.mark.parametrize(
    ("rule", "message", "code"),
    [
        ("figure", "“£9”: the brief says “£8”", "figure.changed"),
        ("figure", "“£9”: two values are swapped, for this one the brief says “£8”", "figure.misplaced"),
        ("figure", "“£9 a day”: the brief says only “£9”", "figure.qualifier_added"),
        ("figure", "« 9 € » : le brief dit « 9 € HT », gardez cette précision", "figure.qualifier_dropped"),
        ("length", "9 mots, le brief en demande de 1 à 8 : retirez 1 mot", "length.many_words"),
        ("claim", "« bio » : le relecteur ne trouve rien de tel dans le brief, retirez-le", "claim.unsupported"),
    ],
)
def test_a_released_message_tells_its_code(rule, message, code):
    result = {"findings": [], "history": [{"findings": [{"rule": rule, "message": message}]}]}
    assert json.loads(format_1.with_codes(json.dumps(result)))["history"][0]["findings"][0]["code"] == code


def test_composed_rows_are_composed_again_unless_a_person_worked_on_them(cli, page):
    assert [row["status"] for row in download(page, COMPOSED)] == ["pending", "accepted", "rejected"]
    summary, address = run(cli, "composed.csv", "--model", "builtin")
    assert summary["to_do"] == 1
    (_, edited, signed), (_, was_edited, was_signed) = download(page, address), SEEN["downloads"][COMPOSED]
    assert published([edited]) == published([was_edited])
    # The signed text says "We have 1 in stock" of a yes/no column, which the first release let through.
    assert (signed["text"], signed["rejected_text"]) == ("", was_signed["text"])
    assert ("Ada" in signed["findings"], "figure.invented: “1" in signed["findings"]) == (True, True)


def test_a_pending_call_goes_on_and_remembers_the_one_that_was_denied(cli):
    [pending] = json.loads(cli("approve", "--json").out)
    tool = arbitre.Tool("enrol", lambda name: f"{name} is in", {"properties": {"name": {}}}, sensitive=True)
    model = script(assistant=[{"tool": "enrol", "arguments": {"name": "Ada"}}, "Done."])
    calls = arbitre.approve(pending["id"], tools=[tool], model=model).calls
    assert [(call.status, call.denied) for call in calls] == [("refused", True), ("ok", False), ("refused", False)]


def test_the_trace_is_audited_with_what_is_added_to_it(page):
    Screen(page, f"{PLAIN}/rows/2").sign().raise_for_status()
    found = arbitre.audit("trace.jsonl")
    assert (found.problems, found.interrupted) == ((), ())


def test_a_migration_that_fails_leaves_the_store_as_it_was(cli):
    with closing(sqlite3.connect("outputs/store.sqlite")) as database, database:
        database.execute("UPDATE approvals SET conversation = 'damaged'")
    before = Path("outputs/store.sqlite").read_bytes()
    assert cli("approve").status == 2
    assert Path("outputs/store.sqlite").read_bytes() == before
