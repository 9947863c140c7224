"""New facts change a text only by its swaps, and never turn a text that passed into one that fails without a doubt.

pip install atheris && python fuzz/upkeep.py -max_total_time=180
"""

import sys

import atheris

with atheris.instrument_imports(include=["arbitre.upkeep"]):
    from arbitre import Brief, check, upkeep

NUMBERS = ["18", "24", "18.50", "0", "1", "2", "0.5", "36", "1200", "1.250", "-3", "9" * 30, "0.0000001"]
DATES = ["2027-03-01", "2028-02-29", "March 2027", "31/12/9999", "Monday"]
# Each is the key of a fact, its value, and a way to state it.
SUBJECTS = {
    "en": [
        ("Price", "£{}", "It costs <b>£{}</b>."),
        ("Price", "{}", "From £{}, or two for £36."),
        ("Old price", "£{}", "It was £{}, so you save £6 (25%)."),
        ("Weight", "{} kg", "It weighs about {} kg."),
        ("Warranty", "{} years", "An {} year warranty, or two years."),
        ("Size", "{} x 24 cm", "It measures {} × 24 cm."),
        ("Discount", "{}%", "Take {}% off."),
        ("Delivery", "free over £{}", "Delivery is free over £{}."),
        ("Length", "1 h {}", "It lasts 1 h {}."),
    ],
    "fr": [
        ("Prix", "{} € HT par mois", "Comptez {} € HT par mois, soit 216 € HT par an."),
        ("Prix", "{} €", "Il coûte {} € 50."),
        ("Durée", "{} jours", "Une formation d'un jour, ou de {} jours."),
        ("Places", "de 2 à {}", "De 2 à {} places."),
    ],
}


def briefs_and_text(source):
    language = source.PickValueInList(list(SUBJECTS))
    before, after, sentences = {"Name": "Harbour"}, {"Name": "Harbour"}, []
    for _ in range(source.ConsumeIntInRange(1, 4)):
        key, value, sentence = source.PickValueInList(SUBJECTS[language])
        old, new = source.PickValueInList(NUMBERS), source.PickValueInList(NUMBERS)
        if source.ConsumeIntInRange(0, 7) == 7:
            key, value, sentence = "Date", "{}", "{}."
            old, new = source.PickValueInList(DATES), source.PickValueInList(DATES)
        before[key], after[key] = value.format(old), value.format(new)
        if source.ConsumeIntInRange(0, 7) == 7:
            after[key] = source.PickValueInList(["", "[…]", source.ConsumeUnicodeNoSurrogates(6)])
        sentences.append(sentence.format(old))
    for facts in (before, after):
        sizes = range(source.ConsumeIntInRange(0, 3))
        facts["Variants"] = [{"Size": "SML"[at], "Price": f"£{source.PickValueInList(NUMBERS)}"} for at in sizes]
    sentences += [f"Size {one['Size']}: {one['Price']}." for one in before["Variants"]]
    return Brief(before, language=language), Brief(after, language=language), " ".join(sentences)


def one_input(data):
    before, after, text = briefs_and_text(atheris.FuzzedDataProvider(data))
    case = (before.facts, after.facts, text)
    unchanged = upkeep.update(text, (), before, before)
    assert (unchanged.draft, unchanged.swaps, upkeep.outdated(before, before)) == (text, (), []), case
    upkeep.outdated(before, after)
    update = upkeep.update(text, (), before, after)
    restored = update.draft
    for swap in reversed(update.swaps):
        assert restored[swap.start : swap.end] == swap.new, case
        restored = restored[: swap.start] + swap.old + restored[swap.end :]
    assert restored == text, case
    assert update.kind == "reread" or check(update.draft, after).passed or not check(text, before).passed, case


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
