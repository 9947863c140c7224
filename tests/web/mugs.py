"""A batch large enough for a sample: of 40 texts, 25 are to be read."""

import json

from tests.batch.owner import model, save


def mugs(count=40, stock="7"):
    return [{"sku": f"M{at}", "name": "mug", "price": f"£{100 + at}", "stock": stock} for at in range(count)]


def run(cli, provider, rows):
    """Have the rows written and read by the critic, and return the batch's address. A jug gets a warning."""

    def write(known):
        maker = " It is loved in Lisbon." * (known["name"] == ["jug"])
        return f"The {known['name'][0]} costs {known['price'][0]}.{maker}"

    provider.answer = model(write)
    save("mugs.csv", rows)
    ran = cli("batch", "mugs.csv", "-o", "out.csv", "--json", "--model", provider.spec)
    return f"/page/batches/{json.loads(ran.out)['batch']}"
