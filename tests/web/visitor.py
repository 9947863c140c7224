"""What the page's scripts do, for the tests that need no browser."""

import csv
import html
import io
import re

FACTS = "The kettle costs £89. It holds 2 litres."
GOOD = "A kettle for £89. It holds 2 litres."
WRONG = "A kettle for £98. It holds 2 litres."
SHEET = (
    "product,price,copy\n"
    "Kettle,£89,A kettle for £89.\n"
    "Teapot,£34,A teapot for £43.\n"
    "Mug,£12,The best mug for £12.\n"
    "Pan,£50,A pan for £15.\n"
)


def words(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


class Screen:
    """One Review screen, open in one tab."""

    def __init__(self, client, address):
        self.client, self.address = client, address
        self.html = client.get(address).raise_for_status().text

    @classmethod
    def pasted(cls, client, text, **form):
        return cls(client, client.post("/page/texts", json={"facts": FACTS, "text": text} | form).json()["next"])

    @property
    def standing(self):
        return re.search(r'id="standing".*?data-status="(\w+)"', self.html)[1]

    @property
    def findings(self):
        return re.findall(r'name="finding" value="(\w+)"', self.html)

    def act(self, name, **body):
        seen = re.search(r'data-digest="(\w+)"', self.html)[1]
        response = self.client.post(f"{self.address}/{name}", json={"seen": seen} | body)
        self.html = response.text if response.is_success else self.html
        return response

    def edit(self, text):
        self.act("edit", text=text).raise_for_status()

    def waive(self, reason="Agreed with sales"):
        return self.act("waive", finding=self.findings[0], reason=reason, reviewer="Ada")

    def sign(self, reviewer="Ada"):
        return self.act("sign-off", reviewer=reviewer)


def upload(client, sheet=SHEET, name="shop.csv", files=None, **form):
    return client.post("/page/uploads/start", files={"sheet": (name, sheet)} | (files or {}), data=form)


def finished(client, response):
    """The address of the batch that `response` started, once it has run."""
    return ended(client, response.json()["next"].partition("?")[0])


def ended(client, address):
    client.app.state.jobs.batches[address.rpartition("/")[2]].future.exception(60)
    return address


def resumed(client, address, **limits):
    client.post(f"{address}/resume", json=limits).raise_for_status()
    return ended(client, address)


def listed(client, address, **query):
    return [int(number) for number in re.findall(r'id="row-(\d+)"', client.get(address, params=query).text)]


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def downloaded(client, address):
    return rows_of(client.get(f"{address}/download.csv").raise_for_status().content)
