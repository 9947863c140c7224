"""Batches that the first release made with its default critic (see released/make_gemini.py)."""

import json
import re
import shutil
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from arbitre.batch.plan import prepare
from arbitre.batch.types import ModelOptions, Source
from arbitre.store import database, results
from arbitre.web.app import create_app
from arbitre.web.settings import Settings
from tests.offer import PASS, ROOT
from tests.web.visitor import Screen, ended, listed

FOLDER = ROOT / "tests/released/gemini"
SEEN = json.loads((FOLDER / "seen.json").read_text(encoding="utf-8"))
WRITER, CRITIC = "gemini-3.5-flash-lite", "gemini-3.8-flash"
LEFT = [WRITER, CRITIC, CRITIC]
"""The calls that remain: one row was never started, and one has its draft."""

pytestmark = pytest.mark.parametrize("provider", ["gemini"], indirect=True)


@pytest.fixture(autouse=True)
def _store(_isolated, provider):
    shutil.copytree(FOLDER, ".", dirs_exist_ok=True)
    Path("outputs").mkdir()
    shutil.move("store.sqlite", "outputs")
    provider.answer = lambda seen: PASS if seen.schema else f"Yours for {re.search(r'£[0-9]+', seen.user)[0]}."


@pytest.fixture
def page():
    with TestClient(create_app(Settings()), base_url="http://127.0.0.1:8000") as client:
        yield client


def run(cli, sheet, *options):
    return json.loads(cli("batch", sheet, "-o", "out.jsonl", "--json", "--concurrency", 1, *options).out)


def called(provider):
    return [seen.model for seen in provider.requests]


def texts(page, address):
    return [row["text"] for row in page.get(f"{address}/download.json").json()]


@pytest.mark.parametrize("sheet", SEEN)
def test_only_what_was_left_is_paid_for_and_reviews_stay(cli, provider, page, sheet):
    assert run(cli, sheet, "--dry-run")["to_do"] == 2
    address = f"/page/batches/{run(cli, sheet)['batch']}"
    assert called(provider) == LEFT
    assert texts(page, address)[:3] == [row["text"] for row in SEEN[sheet][1][:3]]
    assert (texts(page, address)[1], listed(page, address, status="signed_off")) == ("A fine one for £34.", [2])
    assert run(cli, sheet)["to_do"] == 0


@pytest.mark.parametrize("sheet", SEEN)
def test_the_page_goes_on_with_the_batch(provider, page, sheet):
    address = SEEN[sheet][0]
    for _ in ("shows the price", "runs"):
        page.post(f"{address}/resume", json={}).raise_for_status()
        ended(page, address)
    assert all(texts(page, address))
    assert sorted(called(provider)) == sorted(LEFT)


@pytest.mark.parametrize("sheet", ["pinned.csv", "costs.csv"], ids=["today's default, by name", "a private column"])
def test_a_finished_batch_stays_finished(cli, provider, sheet):
    assert (run(cli, sheet, "--dry-run")["to_do"], run(cli, sheet)["to_do"], called(provider)) == (0, 0, [])


def test_a_new_price_leaves_an_edited_text_to_its_author(cli, provider, page):
    run(cli, "named.csv")
    Path("named.csv").write_text(Path("named.csv").read_text("utf-8").replace("£34", "£36"), "utf-8")
    address = f"/page/batches/{run(cli, 'named.csv')['batch']}"
    assert ("A fine one for £34." in Screen(page, f"{address}/rows/3").html, called(provider)) == (True, LEFT)


@pytest.mark.parametrize("sheet", SEEN)
def test_a_row_that_a_worker_may_be_doing_keeps_its_key(sheet):
    def keys():
        with database.connect(None) as store:
            return [row.key for row in results.rows(store, batch)]

    batch = SEEN[sheet][0].rpartition("/")[2]
    before = keys()
    prepare(Source(Path(sheet), batch=batch), ModelOptions())
    assert keys() == before


@pytest.mark.parametrize("sheet", SEEN)
def test_a_level_of_thinking_runs_nothing_again(cli, provider, page, sheet):
    address = f"/page/batches/{run(cli, sheet)['batch']}"
    Screen(page, f"{address}/rows/6").edit("A small one for £9.")
    summary = run(cli, sheet, "--model", f"gemini:{CRITIC}@low", "--writer-model", f"gemini:{WRITER}@high")
    assert (summary["to_do"], texts(page, address)[4]) == (0, "A small one for £9.")


def test_another_writer_still_writes_again(cli):
    assert run(cli, "costs.csv", "--model", f"gemini:{CRITIC}")["to_do"] == 2
