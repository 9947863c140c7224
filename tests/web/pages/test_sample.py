import re
from collections import Counter
from pathlib import Path

import pytest

from arbitre import audit, checks
from arbitre.review import state
from arbitre.store import batches
from arbitre.store.database import connect, transaction
from arbitre.trace import TraceFile
from tests.batch.owner import TRACE, table
from tests.batch.shop import one_client
from tests.offer import events
from tests.web.mugs import command, home, mugs
from tests.web.visitor import Screen, downloaded, finished, listed, upload, words

pytestmark = [one_client, pytest.mark.usefixtures("provider")]


class Reader:
    """Someone who reads a batch's sample."""

    def __init__(self, client, address):
        self.client, self.home = client, address

    def start(self):
        return self.client.post(f"{self.home}/sample", json={}).json()["next"]

    def open(self):
        return Screen(self.client, self.start())

    def read(self, most=100):
        """Sign each row that comes, and return their numbers."""
        numbers, address = [], self.start()
        while len(numbers) < most and not address.endswith("/sample"):
            screen = Screen(self.client, address)
            numbers.append(number_of(screen))
            address = re.search(r'rel="next" href="([^"]*)"', screen.html)[1]
            screen.sign().raise_for_status()
        return numbers

    def says(self):
        return words(self.client.get(f"{self.home}/sample").text)

    def seen(self):
        return re.search(r'name="seen" value="(\w+)"', self.client.get(f"{self.home}/sample").text)[1]

    def sign(self, seen=None, reviewer="Bo"):
        body = {"seen": seen or self.seen(), "reviewer": reviewer}
        return self.client.post(f"{self.home}/sample/sign-off", json=body)

    def marks(self):
        return Counter(row["review"] for row in downloaded(self.client, self.home))


def number_of(screen):
    return int(screen.address.rpartition("/")[2])


@pytest.fixture
def client(serve):
    return serve(trace=Path(TRACE))


@pytest.fixture
def week(client, cli, provider):
    def run(rows):
        cli(*command(provider, rows))
        return Reader(client, home())

    return run


@pytest.fixture
def checked(monkeypatch):
    """The texts that reviews have had checked."""
    seen = []
    monkeypatch.setattr(state, "check", lambda draft, brief: seen.append(draft) or checks.check(draft, brief))
    return seen


def test_the_download_tells_signed_corrected_and_unread_rows_apart(client):
    address = finished(client, upload(client, check="copy"))
    Screen(client, f"{address}/rows/2").sign()
    Screen(client, f"{address}/rows/3").edit("A teapot for £34.")
    rows = downloaded(client, address)
    assert [row["review"] for row in rows] == ["signed", "corrected", "unread", ""]
    assert list(rows[0])[-2:] == ["rejected_text", "review"]


def test_a_sample_with_no_fault_signs_the_rest_with_no_check_and_says_who_read_what(week, client, cli, checked):
    reader = week(mugs())
    read = reader.read()
    assert (len(read), read == sorted(read)) == (25, False)
    assert "None of 25 was wrong: at most 5% of these 40 texts are, with 95% confidence." in reader.says()
    checked.clear()
    assert (reader.sign(reviewer=" ").status_code, reader.sign().status_code) == (422, 200)
    rest = listed(client, reader.home, status="sampled")
    assert (sorted(read + rest), checked) == (list(range(2, 42)), [])
    assert (reader.marks(), len(checked)) == ({"signed": 25, "signed_by_sample": 15}, 25)
    assert "15 texts signed by sample by Bo" in reader.says()

    [record] = [event for event in events(TRACE) if event["event"] == "sample"]
    assert [(text["rows"], text["reviewer"]) for text in record["read"]] == [([number], "Ada") for number in read]
    assert ([text["rows"][0] for text in record["signed"]], record["reviewer"]) == (rest, "Bo")
    assert audit(TRACE).problems == ()
    assert "sign-off by sample by Bo (texts read: 25; signed unread: 15)" in cli("audit").out
    shown = cli("show").out
    for line in ("at most 2 of 40 texts wrong", "read, right · Ada  25 rows", "signed by sample · Bo  15 rows"):
        assert line in shown

    screen = Screen(client, f"{reader.home}/rows/{rest[0]}")
    assert (screen.standing, "Signed by sample by Bo" in screen.html) == ("sampled", True)
    screen.sign()
    assert (screen.standing, reader.marks()["signed"]) == ("signed_off", 26)


FORGERIES = {
    "nothing": (lambda record: None, None),
    "too few": (lambda record: record["read"].pop(), "does not bear out"),
    "not widened": (lambda record: record["read"][0].update(wrong=True), "does not bear out"),
    "another bound": (lambda record: record.update(at_most=0), "does not bear out"),
    "not covered": (lambda record: record["signed"].append({"key": "another"}), "does not cover"),
    "not signed": (lambda record: record["read"][0].pop("run"), "did not sign it"),
    "another reader": (lambda record: record["read"][0].update(reviewer="Eve"), "did not sign it"),
}


def test_the_audit_works_the_statement_out_again_and_finds_each_sign_off(week):
    reader = week(mugs(20))
    reader.read()
    reader.sign()
    for name, (change, expected) in FORGERIES.items():
        recorded = events(TRACE)
        change(recorded[-2])
        TraceFile(f"{name}.jsonl").append(recorded)
        assert [expected in problem for problem in audit(f"{name}.jsonl").problems] == [True] * bool(expected), name


def test_sign_offs_in_a_trace_that_was_put_away_are_counted_and_fail_no_audit(week):
    reader = week(mugs(20))
    read = reader.read()
    Path(TRACE).rename("earlier.jsonl")
    reader.sign()
    found = audit(TRACE)
    assert (found.ok, found.samples[-1].endswith(f"not verified: {len(read)}")) == (True, True)


def test_opening_a_row_is_not_reading_it_and_the_draw_stays(week):
    reader = week(mugs())
    assert reader.open().address == reader.open().address
    assert "Sample: 0 of 25 read" in reader.says()
    assert reader.sign("anything").status_code == 409


def test_a_wrong_text_widens_the_sample_and_is_held_back_until_it_is_signed(week, client):
    reader = week(mugs())
    screen = reader.open()
    screen.act("wrong", reviewer="Ada").raise_for_status()
    assert (screen.standing, "Sample: 1 of 39 read" in words(screen.html)) == ("rejected", True)
    row = downloaded(client, reader.home)[number_of(screen) - 2]
    assert (row["text"], row["review"], row["findings"][:18]) == ("", "", "Found wrong by Ada")
    assert "Ada found this text wrong" in client.get(reader.home).text
    screen.edit("A fine mug.")
    assert screen.standing == "rejected"
    screen.act("sign-off", reviewer="Ada").raise_for_status()
    assert (screen.standing, len(reader.read())) == ("signed_off", 38)
    assert "1 of 39 was wrong: at most 5% of these 40 texts are" in reader.says()
    reader.sign()
    assert (reader.marks(), audit(TRACE).problems) == ({"signed": 39, "signed_by_sample": 1}, ())


def test_new_words_are_a_fault_that_stays_and_white_space_is_none(week, client):
    reader = week(mugs())
    screen = reader.open()
    text = f"The mug costs £{98 + number_of(screen)}."
    screen.edit(text.replace(" ", "  "))
    assert "Sample: 0 of 25 read" in reader.says()
    screen.edit("A fine mug.")
    assert "Sample: 1 of 39 read" in reader.says()
    screen.edit(text)
    reader.read()
    reader.sign()
    assert listed(client, reader.home, status="accepted") == [number_of(screen)]
    assert "1 text to read on its own" in reader.says()


def test_a_second_fault_leaves_the_whole_of_a_small_batch_to_read(week):
    reader = week(mugs())
    for _ in range(2):
        reader.open().act("wrong", reviewer="Ada")
    assert (len(reader.read()), reader.marks()) == (38, {"signed": 38, "": 2})
    assert "confidence" not in reader.says()


def test_a_row_with_a_warning_comes_first_and_is_never_signed_by_sample(week, client):
    reader = week([*mugs(), {"sku": "J", "name": "jug", "price": "£9", "weight": "7 kg"}])
    screen = reader.open()
    assert (number_of(screen), "neither covers it nor signs it" in screen.html) == (42, True)
    Screen(client, re.search(r'href="([^"]*)">Skip to the sample', screen.html)[1]).sign()
    assert len(reader.read()) == 24
    reader.sign()
    assert (listed(client, reader.home, status="accepted"), number_of(reader.open())) == ([42], 42)


def test_with_no_critic_every_text_is_read_one_by_one(client):
    reader = Reader(client, finished(client, upload(client, check="copy")))
    assert "2 texts to read one by one No sample can cover what is left" in words(reader.open().html)
    assert reader.read() == [2, 4]


def test_rows_that_share_a_text_count_once(week):
    reader = week([{"name": "mug", "price": row["price"]} for row in mugs() * 2])
    assert len(reader.read()) == 25
    reader.sign()
    assert reader.marks() == {"signed": 50, "signed_by_sample": 30}


def test_a_row_that_was_edited_changed_or_added_since_the_draw_is_not_signed(week, client):
    reader = week(mugs(45))
    edited, changed, *_ = sorted(set(range(2, 47)) - set(reader.read()))
    seen = reader.seen()
    Screen(client, f"{reader.home}/rows/{edited}").edit("A fine mug.")
    assert reader.sign(seen).status_code == 409
    rows = mugs(46)
    rows[changed - 2]["price"] = "£500"
    week(rows).read()
    assert "2 accepted texts are in no draw" in reader.says()
    reader.sign().raise_for_status()
    assert listed(client, reader.home, status="accepted") == [changed, 47]
    assert (sorted(reader.read()), reader.marks()["corrected"]) == ([changed, 47], 1)


def test_a_fault_outlives_a_change_to_its_row_and_new_figures_do_not_mend_it(week, client):
    reader = week(mugs())
    screen = reader.open()
    screen.act("wrong", reviewer="Ada")
    rows = mugs()
    rows[number_of(screen) - 2]["price"] = "£500"
    week(rows).start()
    assert "Sample: 1 of 39 read" in reader.says()
    assert listed(client, reader.home, status="rejected") == [number_of(screen)]


def test_next_week_a_sign_off_by_sample_stays_with_its_text_and_lapses_with_another(week, client, checked):
    reader = week(mugs())
    reader.read()
    reader.sign()
    changed, *kept = listed(client, reader.home, status="sampled")
    rows = mugs(weight="3 kg")
    rows[changed - 2]["price"] = "£500"
    checked.clear()
    week(rows)
    assert Counter(row["review"] for row in table("out.csv")) == {"signed": 25, "signed_by_sample": 14, "unread": 1}
    assert listed(client, reader.home, status="sampled") == kept
    assert f"The mug costs £{98 + kept[0]}." not in checked


def test_next_week_only_what_is_unsigned_is_drawn(week):
    reader = week(mugs())
    reader.read()
    reader.sign()
    rows = [*({**row, "price": f"£{500 + at}"} for at, row in enumerate(mugs(10))), *mugs(50)[10:]]
    read = week(rows).read()
    assert (len(read), set(read) - {*range(2, 12), *range(42, 52)}) == (16, set())
    assert "None of 16 was wrong: at most 5% of these 20 texts are" in reader.says()
    reader.sign().raise_for_status()
    assert (set(reader.marks()), len(audit(TRACE).samples)) == ({"signed", "signed_by_sample"}, 2)


def test_new_facts_that_leave_the_texts_alone_draw_nothing_again(week):
    reader = week(mugs())
    reader.open().act("wrong", reviewer="Ada")
    reader.read(most=3)
    following = reader.start()
    assert week(mugs(weight="3 kg")).start() == following
    assert "Sample: 4 of 39 read" in reader.says()


def test_a_fault_that_was_signed_after_all_does_not_come_back_with_new_figures(week, client):
    reader = week(mugs(20))
    screen = reader.open()
    screen.act("wrong", reviewer="Ada")
    screen.sign().raise_for_status()
    week([{**row, "price": f"£{500 + at}"} for at, row in enumerate(mugs(20))])
    assert reader.marks() == {"unread": 20}


def test_a_text_signed_by_sample_is_reopened_when_the_checks_find_a_new_error(week, client, monkeypatch):
    reader = week(mugs(20))
    reader.read()
    reader.sign()
    monkeypatch.setattr(checks, "VERSION", checks.VERSION + 1)
    assert reader.marks() == {"signed": 16, "signed_by_sample": 4}
    with connect(None) as database, transaction(database):
        database.execute("UPDATE batch_rows SET brief = replace(brief, '£1', '£7')")
    monkeypatch.setattr(checks, "VERSION", checks.VERSION + 1)
    assert (reader.marks(), len(listed(client, reader.home, status="reopened"))) == ({"": 20}, 20)


def test_a_batch_that_is_deleted_takes_its_samples_along(week):
    reader = week(mugs(20))
    reader.open().act("wrong", reviewer="Ada")
    with connect(None) as database:
        batches.delete(database, reader.home.rpartition("/")[2])
        left = [database.execute(f"SELECT * FROM {name}").fetchall() for name in ("samples", "drawn", "faults")]
    assert left == [[], [], []]
