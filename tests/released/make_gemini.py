"""Makes gemini/store.sqlite and gemini/seen.json: batches under a release's default models. Run it as make_shop.py."""

import json
import os
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from fastapi.testclient import TestClient
from make_shop import batch

from arbitre.web.app import create_app
from arbitre.web.settings import Settings
from tests.offer import PASS
from tests.provider import Provider, Say

FOLDER = Path(__file__).parent / "gemini"


def answer(seen):
    """The credit runs out as the critic is about to read the pan's text."""
    if seen.schema:
        return Say(status=402) if "£50" in seen.user else PASS
    return f"It is yours for {re.search(r'£[0-9]+', seen.user)[0]}."


def fill(client):
    downloads = {}
    for sheet in ("named.csv", "unnamed.csv"):
        address, row = batch(client, sheet, "--concurrency", "1")
        row(2).sign().raise_for_status()
        row(3).edit("A fine one for £34.")
        downloads[sheet] = address, client.get(f"{address}/download.json").json()
    pinned = ["--model", "gemini:gemini-3.8-flash", "--writer-model", "gemini:gemini-3.5-flash-lite"]
    batch(client, "pinned.csv", *pinned)
    batch(client, "costs.csv")
    return downloads


if __name__ == "__main__":
    for source in FOLDER.glob("*.csv"):
        shutil.copy(source, ".")
    with Provider("gemini") as provider:
        provider.answer = answer
        os.environ.update(provider.environment)
        with TestClient(create_app(Settings()), base_url="http://127.0.0.1:8000") as page:
            (FOLDER / "seen.json").write_text(json.dumps(fill(page), ensure_ascii=False, indent=1) + "\n", "utf-8")
    (FOLDER / "store.sqlite").unlink(missing_ok=True)
    with closing(sqlite3.connect("outputs/store.sqlite")) as database:
        database.execute("VACUUM INTO ?", [str(FOLDER / "store.sqlite")])
