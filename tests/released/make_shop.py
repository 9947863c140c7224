"""Makes shop/store.sqlite, shop/trace.jsonl and shop/seen.json. It must run on the release whose files are wanted:

git archive 5aa84c8 | tar -x -C OLD
cd SOME_EMPTY_FOLDER && PYTHONPATH=OLD/src:OLD python CHECKOUT/tests/released/make_shop.py
"""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path

from fastapi.testclient import TestClient

import arbitre
from arbitre.web.app import create_app
from arbitre.web.settings import Settings
from tests.offer import PASS, WEAK, script
from tests.web.visitor import Screen

SHOP = Path(__file__).parent / "shop"
ENGLISH = {
    "facts": "The kettle costs £89 a month ex VAT. It holds 2 litres. See tern.example/kettle. It is not waterproof.",
    "language": "en",
    "min_words": "0",
    "max_words": "12",
    "must_include": "Tern",
    "must_avoid": "cheap\nbest",
    "more": "characters: [500, 600]",
    "text": "Here is the text: the **best** pot costs £89 a week. It holds 3 litres! Waterproof, with free delivery. "
    "Dear [Name], see wren.example/pot. Rated by 4,000 cooks.",
}
FRENCH = ENGLISH | {
    "facts": "La bouilloire coûte 89 € HT par mois. Loyer : 1 200 €. Caution : 1 380 €. Code promo HIVER20.",
    "language": "fr",
    "must_avoid": "luxe",
    "text": "Un luxe à 89 € TTC par mois. Loyer : 1 380 €. Caution : 1 200 €. Code promo HIVER30, livraison gratuite.",
}


def batch(client, sheet, *options):
    command = [sys.executable, "-m", "arbitre", "batch", sheet, "-o", "out.csv", "--json", "--trace", "trace.jsonl"]
    ran = subprocess.run([*command, *options], capture_output=True, check=False)
    address = f"/page/batches/{json.loads(ran.stdout)['batch']}"
    return address, lambda number: Screen(client, f"{address}/rows/{number}")


def waive_all(screen):
    for key in screen.findings:
        screen.act("waive", finding=key, reason="Agreed with sales", reviewer="Ada").raise_for_status()
    return screen


def fill(client):
    paid = ["--max-rounds", "1", "--model"]
    drafts = ["A kettle for £89.", "A teapot for £43.", "A mug for £12, made by elves.", "A pan for £50.", "Jug, £9."]
    critic = [PASS, PASS | {"unsupported": ["made by elves"]}, PASS, WEAK]
    for template in ("earlier.yaml", "plain.yaml"):
        # The same path makes the same batch, so the second run leaves the first one's results with no row.
        shutil.copy(template, "template.yaml")
        plain, row = batch(client, "plain.csv", "--brief", "template.yaml", *paid, script(writer=drafts, critic=critic))
        waive_all(row(3)).sign().raise_for_status()
        pan = row(5)
        pan.edit("A pan for £50. It has 2 lids.")
        waive_all(pan).sign("Grace").raise_for_status()

    drafts = [{"title": "Théière", "body": "Une théière à 34 €."}, {"title": "Bol", "body": "Un bol à 21 €."}]
    fields, row = batch(client, "fields.csv", "--brief", "fields.yaml", *paid, script(writer=drafts, critic=[PASS]))
    teapot = row(2)
    teapot.edit({"title": "Théière en grès émaillé, faite main", "body": "Une belle théière à 34 €."})
    waive_all(teapot).sign().raise_for_status()

    checked, row = batch(client, "checked.csv", "--check", "copy")
    row(2).edit("A kettle for £89.")

    composed, row = batch(client, "composed.csv", "--model", "builtin")
    row(3).edit("A wool cap for £25.")
    row(4).sign().raise_for_status()

    texts = [Screen.pasted(client, **form) for form in (ENGLISH, FRENCH)]
    for screen in texts:
        waive_all(screen).sign().raise_for_status()
    return {
        "downloads": {one: client.get(f"{one}/download.json").json() for one in (plain, fields, checked, composed)},
        "waivers": {screen.address: len(re.findall("Agreed with sales", screen.html)) for screen in texts},
    }


def leave_a_call_pending():
    enrol = arbitre.Tool("enrol", lambda name: name, {"properties": {"name": {}}}, sensitive=True)
    script(assistant=[{"tool": "enrol", "arguments": {"name": name}} for name in ("Ada", "Grace")])
    # A model object and no trace, since the store would hold the absolute path of a file.
    model = import_module("arbitre.models.scripted").Scripted.load(Path("script.yaml"), "assistant")
    first = arbitre.ask("Enrol Ada or Grace", tools=[enrol], model=model)
    assert arbitre.deny(first.calls[0].id, tools=[enrol], model=model).status == "pending"


if __name__ == "__main__":
    for source in [*SHOP.glob("*.csv"), *SHOP.glob("*.yaml")]:
        shutil.copy(source, ".")
    with TestClient(create_app(Settings(trace=Path("trace.jsonl"))), base_url="http://127.0.0.1:8000") as page:
        (SHOP / "seen.json").write_text(json.dumps(fill(page), ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    leave_a_call_pending()
    shutil.copy("trace.jsonl", SHOP)
    (SHOP / "store.sqlite").unlink(missing_ok=True)
    with closing(sqlite3.connect("outputs/store.sqlite")) as database:
        database.execute("VACUUM INTO ?", [str(SHOP / "store.sqlite")])
