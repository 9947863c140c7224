"""A batch's life after its first run: newer versions, limits, and deletion."""

import re
import threading
from pathlib import Path

import pytest

from arbitre.batch import updates
from arbitre.batch.lineage import Lineage
from arbitre.store.database import connect
from tests.batch.shop import faithful, one_client, stock
from tests.web.visitor import Screen, downloaded, ended, finished, listed, resumed, upload, words

EXPORTS = Path(__file__).parents[2] / "batch/exports"
MUGS = "name,price\nMug1,£101\nMug2,£102\nMug3,£103\n"
DEARER = MUGS.replace("£102", "£112")
FORM = {"confirmed": "yes", "more": "rubric: {clarity: Clear}"}


def newer(client, address, sheet):
    return client.post(address.replace("batches", "uploads/newer"), files={"sheet": ("next.csv", sheet)})


def shown(client, address):
    return words(client.get(address).text)


@pytest.fixture
def paid(serve, provider):
    provider.answer = faithful
    return serve(model=provider.spec)


@pytest.mark.parametrize("path", sorted(EXPORTS.glob("*.?sv")), ids=lambda path: path.name)
def test_each_shop_s_file_to_import_is_the_command_s(client, cli, path):
    address = finished(client, upload(client, path.read_bytes(), path.name))
    cli("batch", path, "--export", path.name)
    assert path.read_bytes() != client.get(f"{address}/import").content == Path(path.name).read_bytes()


@one_client
def test_a_newer_version_keeps_sign_offs_and_leaves_a_person_s_text_to_them(paid, provider):
    address = finished(paid, upload(paid, MUGS, **FORM))
    Screen(paid, f"{address}/rows/2").sign()
    Screen(paid, f"{address}/rows/3").edit("A mug for £102.")
    finished(paid, newer(paid, address, DEARER))
    assert (listed(paid, address, status="signed_off"), listed(paid, address, change="any")) == ([2], [3])
    assert (listed(paid, address, change="edited", status="outdated"), len(provider.requests)) == ([3], 6)
    assert "already has" in newer(paid, address, DEARER).json()["detail"]


@one_client
def test_a_newer_version_is_a_job_and_one_that_was_cut_short_still_shows_its_price(paid, serve, provider, monkeypatch):
    address = finished(paid, upload(paid, MUGS, **FORM))
    reached, released, work_out = threading.Event(), threading.Event(), updates.work_out

    def held(*arguments):
        reached.set()
        released.wait(30)
        return work_out(*arguments)

    monkeypatch.setattr(updates, "work_out", held)
    newer(paid, address, DEARER + "Mug4,£104\n").raise_for_status()
    assert reached.wait(30)
    assert "Bringing the texts up to date" in shown(paid, address)
    assert [paid.get(f"{address}/import").status_code, paid.post(f"{address}/delete", json={}).status_code] == [409] * 2
    paid.post(f"{address}/stop", json={})
    released.set()
    ended(paid, address)

    restarted = serve(model=provider.spec)
    assert ("2 to 8 model calls" in shown(restarted, resumed(restarted, address)), len(provider.requests)) == (True, 6)
    resumed(restarted, address)
    assert [row["text"][-5:] for row in downloaded(restarted, address)] == ["£101.", "£112.", "£103.", "£104."]


@one_client
def test_a_large_sheet_is_read_and_priced_by_a_job_that_can_be_stopped(paid, provider, monkeypatch):
    reached, released, place = threading.Event(), threading.Event(), Lineage.place

    def held(*arguments):
        if threading.current_thread().name.startswith("asyncio"):
            reached.set()
            released.wait(30)
        return place(*arguments)

    monkeypatch.setattr("arbitre.web.pages.upload.PRICED_AT_ONCE", 2)
    monkeypatch.setattr(Lineage, "place", held)
    address = upload(paid, MUGS, **FORM).json()["next"]
    assert reached.wait(30)
    assert "Reading the sheet: 0 of 3 rows" in shown(paid, address)
    assert upload(paid, MUGS, **FORM).json()["next"] == f"{address}?again=yes"
    paid.post(f"{address}/stop", json={})
    released.set()
    assert "No batch yet" in shown(paid, ended(paid, address))

    address = finished(paid, upload(paid, MUGS, **FORM))
    assert ("6 to 24 model calls" in shown(paid, address), provider.requests) == (True, [])
    assert listed(paid, resumed(paid, address), status="accepted") == [2, 3, 4]


@one_client
def test_a_limit_holds_for_all_the_runs_of_a_version(paid, provider):
    provider.answer = lambda seen: faithful(seen, tokens=(100, 4500))
    address = finished(paid, upload(paid, MUGS, max_cost="0.01", **FORM))
    calls = len(provider.requests)
    assert "The limit is too low for one more row" in shown(paid, resumed(paid, address))
    assert "used up" in paid.post(f"{address}/resume", json={"max_cost": "0.001"}).json()["detail"]
    assert len(provider.requests) == calls < 6
    assert listed(paid, resumed(paid, address, max_cost=""), status="accepted") == [2, 3, 4]


@one_client
def test_a_command_s_batch_takes_a_newer_version_with_its_template(paid, cli, provider):
    cli(*stock(3), "--model", provider.spec)
    address = re.search(r'href="(/page/batches/\w+)"', paid.get("/page/batches").text)[1]
    finished(paid, newer(paid, address, DEARER))
    assert (listed(paid, address, change="figures"), len(provider.requests)) == ([3], 6)


@one_client
def test_deleting_keeps_what_another_batch_uses_and_at_last_leaves_nothing(paid, provider):
    first = finished(paid, upload(paid, MUGS, **FORM))
    screen = Screen(paid, f"{first}/rows/2")
    screen.edit("A mug for £101.")
    screen.sign()
    Screen(paid, f"{first}/rows/4").sign()
    second = finished(paid, upload(paid, DEARER.replace("Mug3,£103\n", ""), **FORM))
    before = downloaded(paid, second)
    assert "1 text, which would have to be done again the work done by hand on 1 of them 1 sign-off" in shown(
        paid, f"{first}/manage"
    )

    paid.post(f"{first}/delete", json={}).raise_for_status()
    assert (paid.get(first).status_code, downloaded(paid, second)) == (404, before)
    finished(paid, newer(paid, second, MUGS.replace("Mug3,£103\n", "")))
    assert (listed(paid, second, status="signed_off"), len(provider.requests)) == ([2], 6)

    paid.post(f"{second}/delete", json={}).raise_for_status()
    with connect(None) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        assert [name for name in tables if database.execute(f"SELECT 1 FROM {name}").fetchone()] == ["models"]


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ({"shared": "In euros"}, "“In euros” needs a name"),
        ({"shared": "Delivery: free\nDelivery: fast"}, "“Delivery: fast” needs a name"),
        ({"must_include": "sale", "must_avoid": "sale"}, "No row can be used. 'sale' must be included"),
        ({"more": "id: name", "column": "name"}, "The column 'name' holds a code or a price"),
        ({"saved": "Gone"}, "no longer exists"),
        ({"shop": "shopify"}, "Tick at least one text"),
    ],
    ids=range(6),
)
def test_faulty_choices_are_named_and_make_no_batch(client, form, said):
    assert said in upload(client, MUGS, **form).json()["detail"]
    assert "No batch yet" in client.get("/page/batches").text
