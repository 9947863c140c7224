import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from filelock import FileLock

from arbitre import ArbitreError
from arbitre.store import approvals
from arbitre.store.database import connect, transaction

STORE = Path("outputs/store.sqlite")
FORMAT_1 = Path(__file__).parents[1] / "released/shop/store.sqlite"
WRITER = """
import sys
from arbitre.store import approvals, database, results

print(flush=True)
sys.stdin.read()
for turn in range(20):
    with database.connect() as connection:
        if turn > 2:
            results.tune_for_batch(connection)
        results.save(connection, "shared", "accepted", (), 0, "{}")
    approvals.hold(approvals.Pending(f"{sys.argv[1]}-{turn}", "together", "tool", {}, approvals.ResumeInfo()))
"""


@pytest.fixture
def _no_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def mode(path):
    return Path(path).stat().st_mode & 0o777


def test_the_store_is_made_under_outputs_with_its_version():
    with connect() as database:
        assert database.execute("PRAGMA user_version").fetchone()[0] == 4
    assert Path("outputs/store.sqlite").is_file()


def test_a_newer_store_is_left_alone():
    with connect("store.sqlite") as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(ArbitreError, match="Upgrade arbitre"), connect("store.sqlite"):
        pass


def test_another_program_s_database_is_left_alone():
    with closing(sqlite3.connect("theirs.db")) as database:
        database.execute("CREATE TABLE theirs (x)")
    before = Path("theirs.db").read_bytes()
    with pytest.raises(ArbitreError, match="another program's database"), connect("theirs.db"):
        pass
    assert Path("theirs.db").read_bytes() == before


def test_a_transaction_that_fails_leaves_nothing():
    with connect() as database:
        database.execute("CREATE TABLE numbers (x UNIQUE)")
        with pytest.raises(sqlite3.IntegrityError), transaction(database):
            database.executemany("INSERT INTO numbers VALUES (?)", [(1,), (1,)])
        assert database.execute("SELECT count(*) FROM numbers").fetchone()[0] == 0


@pytest.mark.usefixtures("_no_umask")
def test_a_new_store_and_all_beside_it_are_for_their_owner_alone():
    with connect() as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("CREATE TABLE numbers (x)")
        made = [STORE.parent, *STORE.parent.rglob("*")]
        assert {"store.sqlite", "store.sqlite-wal", "store.sqlite-shm"} <= {path.name for path in made}
        assert {(path.is_dir(), mode(path)) for path in made} == {(True, 0o700), (False, 0o600)}


@pytest.mark.usefixtures("_no_umask")
def test_a_store_made_through_a_link_is_private_too():
    Path("link").symlink_to("store.sqlite")
    with connect("link"):
        assert mode("store.sqlite") == 0o600


@pytest.mark.usefixtures("_no_umask")
def test_a_store_that_its_owner_shares_stays_shared():
    STORE.parent.mkdir(0o770)
    STORE.touch(0o660)
    with connect():
        assert (mode(STORE.parent), mode(STORE), mode(f"{STORE}.locks/writer")) == (0o770, 0o660, 0o660)


@pytest.mark.parametrize("released", [False, True], ids=["new", "format 1"])
def test_processes_that_start_together_lose_no_write(released):
    if released:
        STORE.parent.mkdir()
        shutil.copy(FORMAT_1, STORE)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", WRITER, str(number)], **pipes) for number in range(4)]
    for process in processes:
        with process.stdout:
            process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait() for process in processes] == [0] * 4
    with connect() as database:
        assert database.execute("SELECT attempts FROM results WHERE key = 'shared'").fetchone()[0] == 80
        assert database.execute("SELECT count(*) FROM approvals WHERE run = 'together'").fetchone()[0] == 80
        assert database.execute("PRAGMA integrity_check").fetchone()[0] == "ok"


def test_no_write_starts_while_another_has_its_turn(monkeypatch):
    with connect():
        monkeypatch.setattr("arbitre.store.database._PATIENCE", 0)
    with FileLock(f"{STORE}.locks/writer"), pytest.raises(ArbitreError, match="the store is busy"):
        approvals.hold(approvals.Pending("id", "run", "tool", {}, approvals.ResumeInfo()))


def test_a_store_that_another_program_has_locked_is_called_busy(monkeypatch):
    with connect() as other:
        monkeypatch.setattr("arbitre.store.database._PATIENCE", 0)
        other.execute("BEGIN EXCLUSIVE")
        with pytest.raises(ArbitreError, match="the store is busy"):
            approvals.waiting()


def test_a_commit_is_synced_with_its_folder():
    with connect() as database:
        assert database.execute("PRAGMA synchronous").fetchone()[0] == 3
