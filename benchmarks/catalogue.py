"""How loading a catalogue grows with its size, and how long a query takes on 100,000 rows.

python -m benchmarks.catalogue
"""

import csv
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import arbitre.tools.catalogue
from arbitre import Catalogue

SMALL, LARGE = 10_000, 100_000
MOST_GROWTH = 12
TOPICS = (
    "RAG",
    "python débutant",
    "kubernets",
    "project management",
    "données",
    "mettre en forme un paragraphe dans Word",
    "apiculture",
    "C-54321",
)


def write(path, size):
    """The sample's courses over and over, so that each word is common; with invented words, so that there are many."""
    with Path(arbitre.tools.catalogue.__file__).with_name("courses.csv").open(encoding="utf-8") as file:
        courses = list(csv.DictReader(file))
    chance = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, courses[0])
        writer.writeheader()
        for number in range(size):
            course = chance.choice(courses)
            word = "".join(chance.choice("bcdfglmnprstv") + chance.choice("aeiou") for _ in range(4))
            writer.writerow(course | {"code": f"C-{number}", "titre": f"{course['titre']} {word}"})


def timed(function, *arguments):
    """CPU time of every thread, which other work on the machine disturbs less than the clock."""
    start = time.process_time()
    result = function(*arguments)
    return time.process_time() - start, result


def main():
    loads = {}
    with tempfile.TemporaryDirectory() as folder:
        for size in (SMALL, LARGE):
            write(path := Path(folder, f"{size}.csv"), size)
            times = []
            # The same work at each size: the best of a few short runs would flatter the small one.
            for _ in range(2 * LARGE // size):
                seconds, catalogue = timed(Catalogue.load, path)
                times.append(seconds)
            loads[size] = statistics.mean(times)
            print(f"load {size:>7,} rows: {loads[size]:.2f} s")
    growth = loads[LARGE] / loads[SMALL]
    print(f"ten times the rows take {growth:.1f} times as long")
    for topic in TOPICS:
        median = statistics.median(timed(catalogue.find, topic)[0] for _ in range(21))
        print(f"query {1000 * median:5.1f} ms, {len(catalogue.find(topic)):2} found: {topic}")
    return int(growth > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
