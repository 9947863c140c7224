"""How long the review page takes to answer on a large batch, at two sizes a factor of ten apart.

python -m benchmarks.page [ROWS]
"""

import re
import statistics
import sys
import tempfile
import time
from pathlib import Path

from fastapi.testclient import TestClient

from arbitre.store.database import connect, transaction
from arbitre.web.app import create_app
from arbitre.web.settings import Settings

REVIEWED = 100
"""One row in this many is edited."""


def sheet(rows):
    """Every fifth text has a wrong price."""
    lines = (
        f"Pan {row},£{100 + row},{row % 9 + 2} years,"
        f"Pan {row} is made of steel and suits any hob. It costs £{100 + row + 7 * (row % 5 == 0)} "
        f"and its warranty lasts {row % 9 + 2} years."
        for row in range(rows)
    )
    return "\n".join(["product,price,warranty,copy", *lines])


def seconds(work, times):
    def once():
        started = time.perf_counter()
        work().raise_for_status()
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(times))


def measure(rows, folder):
    app = create_app(Settings(model="builtin", store=folder / f"{rows}.sqlite"))
    with TestClient(app, base_url="http://127.0.0.1") as client:
        started = client.post("/page/uploads/start", files={"sheet": ("pans.csv", sheet(rows))}, data={"check": "copy"})
        home = started.json()["next"]
        app.state.jobs.batches[home.rpartition("/")[2]].result()

        def edit(number):
            """As the page does it: open the row, then send the new text."""
            seen = re.search(r'data-digest="(\w+)"', client.get(f"{home}/rows/{number}").text)[1]
            return {"url": f"{home}/rows/{number}/edit", "json": {"seen": seen, "text": "A steel pan."}}

        for number in range(2, rows, REVIEWED):
            client.post(**edit(number)).raise_for_status()
        keystroke = edit(2)
        return {
            "list the rows": seconds(lambda: client.get(home), 9),
            "filter, last page": seconds(lambda: client.get(f"{home}?status=rejected&rule=figure&page=9999"), 9),
            "search the rows": seconds(lambda: client.get(f"{home}?q=pan+77"), 3),
            "open a row": seconds(lambda: client.get(f"{home}/rows/{rows // 2}?status=rejected"), 9),
            "check an edit": seconds(lambda: client.post(**keystroke), 9),
            "download as CSV": seconds(lambda: client.get(f"{home}/download.csv"), 1),
            "download as XLSX": seconds(lambda: client.get(f"{home}/download.xlsx"), 1),
        } | by_sample(client, home, folder / f"{rows}.sqlite")


def by_sample(client, home, store):
    """No critic is called: its account is written into the store, so that a sample covers the texts."""
    with connect(store) as database, transaction(database):
        database.execute("""UPDATE results SET result = replace(result, '"unread"', '"supported"')""")

    def start():
        return client.post(f"{home}/sample", json={})

    def sign(address, html):
        seen = re.search(r'(?:data-digest|name="seen" value)="(\w+)"', html)[1]
        return client.post(f"{address}/sign-off", json={"seen": seen, "reviewer": "Ada"})

    taken = {"draw a sample": seconds(start, 1)}
    address = start().json()["next"]
    taken["step in the sample"] = seconds(lambda: client.get(address), 9)
    while address != f"{home}/sample":
        html = client.get(address).text
        sign(address, html).raise_for_status()
        address = re.search(r'rel="next" href="([^"]*)"', html)[1]
    html = client.get(address).text
    taken["sign the rest"] = seconds(lambda: sign(address, html), 1)
    taken["list, all signed"] = seconds(lambda: client.get(home), 9)
    taken["CSV, all signed"] = seconds(lambda: client.get(f"{home}/download.csv"), 1)
    return taken


def main(rows=10_000):
    with tempfile.TemporaryDirectory() as folder:
        small, large = (measure(size, Path(folder)) for size in (rows // 10, rows))
    print(f"{'':20}{rows // 10:>9,}{rows:>12,} rows  ratio")
    for name, taken in large.items():
        print(f"{name:20}{small[name] * 1000:9.0f} ms{taken * 1000:9.0f} ms{taken / small[name]:9.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
