"""A batch large enough for a sample: of 40 texts, 25 are to be read."""

from arbitre.batch import open_records
from tests.batch.owner import model, save


def mugs(count=40, weight="7 kg"):
    return [{"sku": f"M{at}", "name": "mug", "price": f"£{100 + at}", "weight": weight} for at in range(count)]


def command(provider, rows):
    """Return the command that has the rows written and read by the critic. A jug gets a warning."""

    def write(known):
        maker = " It is loved in Lisbon." * (known["name"] == ["jug"])
        return f"The {known['name'][0]} costs {known['price'][0]}.{maker}"

    provider.answer = model(write)
    save("mugs.csv", rows)
    return "batch", "mugs.csv", "-o", "out.csv", "--model", provider.spec


def home():
    with open_records() as records:
        return f"/page/batches/{records.batches()[0].id}"
