"""A corpus of texts whose figures change: what is swapped, what stays, and what must be read again."""

import random
import re
from decimal import Decimal

import pytest

from arbitre import Brief, check
from arbitre.upkeep import Swap, spelling, update


def sizes(*prices, names=("S", "M", "L"), key="Size", price="Price"):
    return {"variants": [{key: name, price: str(one)} for name, one in zip(names, prices, strict=False)]}


def tailles(*prices):
    return sizes(*prices, names=("24 cm", "28 cm", "32 cm"), key="Taille", price="Prix")


def updated(language, text, old, new):
    """The facts are whole, or a bare price, or else `new` gives only the values that change."""
    key = "Price" if language == "en" else "Prix"
    old, new = ({key: one} if isinstance(one, str) and one[0].isdigit() else one for one in (old, new))
    new = old | new if isinstance(new, dict) and "variants" not in new else new
    before, after = (Brief(one, language=language, format="html" if "<" in text else "plain") for one in (old, new))
    return update(text, (), before, after), check(text, before)


SALE = {"Price": "18.00", "Compare at price": "24.00"}
SWAPPED = [
    ("en", "It costs £18.", "18.00", "20.00", "It costs £20."),
    ("en", "It costs £18.00.", "18.00", "20", "It costs £20.00."),
    ("en", "It costs only £18.", "18", "19.5", "It costs only £19.50."),
    ("en", "It costs £18.50.", "18.50", "20", "It costs £20.00."),
    ("en", "It costs £950.", "950", "1050", "It costs £1,050."),
    ("en", "It costs $1,299.99.", "1299.99", "999.99", "It costs $999.99."),
    ("en", "It costs 1200 GBP.", "1200", "1350", "It costs 1350 GBP."),
    ("en", "An £18 mug for a friend.", "18", "20", "A £20 mug for a friend."),
    ("en", "This is a £79 lamp.", "79", "80", "This is an £80 lamp."),
    ("en", "<p>Yours for <strong>&pound;18</strong>.</p>", "18", "20", "<p>Yours for <strong>&pound;20</strong>.</p>"),
    ("en", "Best enjoyed hot, in light blue, at £18.", "18", "20", "Best enjoyed hot, in light blue, at £20."),
    ("fr", "Elle coûte 18 €.", "18.00", "19.50", "Elle coûte 19,50 €."),
    ("fr", "Elle coûte 29 € 90.", "29.90", "31.50", "Elle coûte 31 € 50."),
    ("fr", "Elle coûte 29€90.", "29.90", "32.05", "Elle coûte 32€05."),
    ("fr", "Elle coûte 1,2 k€.", "1200", "1350", "Elle coûte 1,35 k€."),
    ("fr", "Elle coûte 1\u202f200\u00a0€.", "1200", "12500.5", "Elle coûte 12\u202f500,50\u00a0€."),
    ("fr", "<p>Prix : 129,00&nbsp;&euro;</p>", "129.00", "135", "<p>Prix : 135,00&nbsp;&euro;</p>"),
    ("fr", "<p>À <b>1&nbsp;290</b> €</p>", "1290", "1340", "<p>À <b>1&nbsp;340</b> €</p>"),
    ("fr", "Le bol plus sa cuillère, à 18 €.", "18", "20", "Le bol plus sa cuillère, à 20 €."),
    ("en", "It costs £18 and is 18 cm long.", {"Price": "18", "Length": "18 cm"}, {"Price": "20"},
     "It costs £20 and is 18 cm long."),
    ("en", "It costs £18 and is 18 cm long.", {"Price": "18", "Length": "18"}, {"Length": "20"},
     "It costs £18 and is 20 cm long."),
    ("en", "It is 18 cm wide. Its height is 18 cm.", {"Width": "18 cm", "Height": "18 cm"}, {"Height": "21 cm"},
     "It is 18 cm wide. Its height is 21 cm."),
    ("en", "It measures 40 x 40 cm.", {"Size": "40 x 40 cm"}, {"Size": "40 x 60 cm"}, "It measures 40 x 60 cm."),
    ("en", "It costs £5. Delivery is £5.", {"Price": "£5", "Delivery": "£5"}, {"Price": "£6"},
     "It costs £6. Delivery is £5."),
    ("en", "Ovenproof up to 250 °C.", {"Oven": "up to 250 °C"}, {"Oven": "up to 220 °C"}, "Ovenproof up to 220 °C."),
    ("en", "It weighs 1.2 kg.", {"Weight (g)": "1200"}, {"Weight (g)": "1350"}, "It weighs 1.35 kg."),
    ("en", "The walk is 10 km (6.2 miles).", {"Distance": "10 km"}, {"Distance": "12 km"},
     "The walk is 12 km (7.5 miles)."),
    ("fr", "Il pèse 1,5 kg.", {"Poids (kg)": "1.5"}, {"Poids (kg)": "1.250"}, "Il pèse 1,25 kg."),
    ("en", "A two-year warranty.", {"Warranty": "2 years"}, {"Warranty": "3 years"}, "A three-year warranty."),
    ("en", "Warranty: 2 years.", {"Warranty": "2 years"}, {"Warranty": "1 year"}, "Warranty: 1 year."),
    ("fr", "Garantie 1 an.", {"Garantie": "1 an"}, {"Garantie": "2 ans"}, "Garantie 2 ans."),
    ("fr", "Dix ans de garantie.", {"Garantie": "10 ans"}, {"Garantie": "5 ans"}, "Cinq ans de garantie."),
    ("en", "A box of 12 candles.", {"Contents": "12 candles"}, {"Contents": "10 candles"}, "A box of 10 candles."),
    ("en", "It ships on Saturday 13th March 2027.", {"Ships": "2027-03-13"}, {"Ships": "2027-04-02"},
     "It ships on Friday 2nd April 2027."),
    ("fr", "Expédié le 13 mars.", {"Expédition": "13/03/2027"}, {"Expédition": "01/08/2027"}, "Expédié le 1er août."),
    ("fr", "Expédié le 13/03/2027.", {"Expédition": "2027-03-13"}, {"Expédition": "2027-04-02"},
     "Expédié le 02/04/2027."),
    ("en", "Was £24, now £18: save £6.", SALE, {"Price": "16.50"}, "Was £24, now £16.50: save £7.50."),
    ("en", "£18 instead of £24, so you save 25%.", SALE, {"Price": "12"}, "£12 instead of £24, so you save 50%."),
    ("en", "<p><s>£24</s> £18</p>", SALE, {"Price": "20", "Compare at price": "26"}, "<p><s>£26</s> £20</p>"),
    ("en", "It costs £18, or £22 with delivery.", {"Price": "£18", "Delivery": "£4"}, {"Price": "£20"},
     "It costs £20, or £24 with delivery."),
    ("en", "£45 a month, or £540 a year.", "Bookkeeping: £45 a month", "Bookkeeping: £50 a month",
     "£50 a month, or £600 a year."),
    ("fr", "100 € HT, soit 120 € TTC.", {"Prix": "100 € HT", "TVA": "20 %"}, {"Prix": "104 € HT"},
     "104 € HT, soit 124,80 € TTC."),
    ("fr", "120 € TTC, soit 100 € HT.", {"Prix": "120 € TTC", "TVA": "20 %"}, {"TVA": "25 %"},
     "120 € TTC, soit 96 € HT."),
    ("en", "From £18.", sizes(18, 20, 24), sizes(21, 19, 24), "From £19."),
    ("en", "In S, M and L, from £18.", sizes(18, 20, 24), sizes(21, 19, 24), "In S, M and L, from £19."),
    ("en", "Prices run from £18 to £24.", sizes(18, 20, 24), sizes(19, 27, 25), "Prices run from £19 to £27."),
    ("en", "S is £18 and M is £20.", sizes(18, 20), sizes(20, 22), "S is £20 and M is £22."),
    ("en", "S is £18 and M is £18.", sizes(18, 18, 24), sizes(18, 20, 24), "S is £18 and M is £20."),
    ("en", "The medium costs £18.", sizes(18, 18, 24), sizes(18, 20, 24), "The medium costs £20."),
    ("en", "S is £18 and M is £20.", sizes(18, 20), {"Price": "20", "variants": [{"Size": "M"}, {"Size": "S"}]},
     "S is £20 and M is £20."),
    ("en", "From £18.", {"Price": "18", "variants": [{"Size": "S"}, {"Size": "M"}]}, sizes(22, 19), "From £19."),
    ("en", "The L costs £18.", {"Price": "18", **sizes("", "", "")}, sizes(18, 18, 24), "The L costs £24."),
    ("en", "S is £18; L is £24, so £6 more.", sizes(18, 20, 24), sizes(19, 22, 26), "S is £19; L is £26, so £7 more."),
    ("en", "The Aubrac 18 costs £18.", {"Name": "Aubrac 18", "Price": "18"}, {"Price": "20"},
     "The Aubrac 18 costs £20."),
    ("fr", "Dès 18 €.", tailles(18, 20, 24), tailles(22, 21, 24), "Dès 21 €."),
    ("fr", "À partir de 18 €. Comptez 24 € en 32 cm.", tailles(18, 20, 24), tailles(19, 21, 26),
     "À partir de 19 €. Comptez 26 € en 32 cm."),
    ("fr", "De 18 à 24 €.", tailles(18, 20, 24), tailles(19.5, 21, 26), "De 19,50 à 26 €."),
    ("fr", "En 28 cm, elle coûte 18 €.", tailles(18, 18, 24), tailles(18, 21, 24), "En 28 cm, elle coûte 21 €."),
    ("en", "It is 80% cotton.", {"Cotton": "0.8"}, {"Cotton": "0.7"}, "It is 70% cotton."),
    ("en", "It ships in MARCH 2027.", {"Ships": "2027-03-13"}, {"Ships": "2027-04-02"}, "It ships in APRIL 2027."),
    ("en", "It weighs 1.50 kg.", {"Weight": "1.5 kg"}, {"Weight": "1.2 kg"}, "It weighs 1.20 kg."),
    ("en", "It weighs 1 kg.", {"Weight": "1 kg"}, {"Weight": "2 kg"}, "It weighs 2 kg."),
    ("en", "TWO YEARS of warranty.", {"Warranty": "2 years"}, {"Warranty": "3 years"}, "THREE YEARS of warranty."),
    ("en", "A 2-year warranty.", {"Warranty": "2 years"}, {"Warranty": "1 year"}, "A 1-year warranty."),
    ("en", "Take Plan A £18.", "18", "80", "Take Plan A £80."),
    ("fr", "Il coûte 1.250 €.", "1250", "1350", "Il coûte 1.350 €."),
    ("en", "Yours for 18.50.", "18.50", "19.50", "Yours for 19.50."),
    ("en", "Was £24, now £18: save £6.", SALE, {"Price": "20", "Compare at price": "26"}, "Was £26, now £20: save £6."),
    ("en", "It takes 2 to 4 days.", {"Delivery": "2 to 4 days"}, {"Delivery": "3 to 5 days"}, "It takes 3 to 5 days."),
    ("en", "It is £1 each.", "1", "2", "It is £2 each."),
    ("en", "It is 40 x 60.", {"Format": "40 x 60"}, {"Format": "40 x 80"}, "It is 40 x 80."),
    ("en", "It holds 1.250 l.", {"Capacity": "1250 l"}, {"Capacity": "1350 l"}, "It holds 1.350 l."),
    ("en", "S is £18.", sizes(18, 20)["variants"], sizes(19, 20)["variants"], "S is £19."),
]  # fmt: skip
KEPT = [
    ("en", "It is glazed.", {"Notes": "It is glazed, for £18, at 2 kg."}, {"Notes": "It is glazed, for […], at […]."}),
    ("en", "It is glazed.", {"Notes": "It is glazed, for […] today."}, {"Notes": "It is glazed, for £18 today."}),
    ("en", "Our 2027 edition.", {"Ships": "2027-03-13"}, {"Ships": "2027-04-02"}),
    ("en", "It costs £18.", {"Price": "18", "Stock": "18"}, {"Stock": "7"}),
    ("en", "It costs £24.", "24.0", "24.00"),
    ("en", "It is our cheapest mug.", {"Price": "18", "Stock": "12"}, {"Stock": "7"}),
    ("fr", "Notre modèle le plus léger.", {"Prix": "18", "Poids": "200 g"}, {"Prix": "20"}),
    ("en", "From £18.", sizes(18, 18, 24), sizes(20, 18, 26)),
    ("en", "S costs £18.", sizes(18, 18, 24), sizes(18, 20, 24)),
    ("en", "It holds 350 ml.", {"Price": "350", "Capacity": "350 ml"}, {"Price": "20"}),
]
DOUBTED = [
    ("en", "It costs under £50.", "45", "48"),
    ("en", "It costs under £50.", "18", "55"),
    ("en", "It costs about £20.", "19.50", "29.50"),
    ("fr", "Elle coûte moins de 50 €.", "49", "52"),
    ("fr", "Plus de 500 clients.", {"Clients": "523"}, {"Clients": "480"}),
    ("en", "It is our cheapest mug.", "18", "20"),
    ("en", "A bargain at £18.", "18", "20"),
    ("en", "At £18, it costs less than a takeaway.", "18", "20"),
    ("en", "Now reduced to £18.", "18", "20"),
    ("fr", "Prix inchangé : 18 €.", "18", "20"),
    ("fr", "Toujours 15 €, comme l'an dernier.", "15", "17"),
    ("fr", "Le plus léger, avec 200 g.", {"Poids": "200 g"}, {"Poids": "260 g"}),
    ("en", "Was £24, now £18.", SALE, {"Price": "25"}),
    ("en", "Save £6 today.", SALE, {"Price": "24"}),
    ("en", "Half price at £12.", {"Price": "12", "Compare at price": "24"}, {"Price": "14"}),
    ("en", "At £55, it ships free.", {"Price": "£55", "Delivery": "free over £50"}, {"Price": "£45"}),
    ("en", "It costs £18.", sizes(18, 18, 24), sizes(18, 20, 24)),
    ("en", "S and M cost £18.", sizes(18, 18, 24), sizes(18, 20, 24)),
    ("en", "Every size, even L, costs £18.", {"Price": "18", **sizes("", "", "")}, sizes(18, 18, 24)),
    ("fr", "Les 24 et 28 cm coûtent 18 €.", tailles(18, 18, 24), tailles(18, 21, 24)),
    ("en", "From £18 to £24.", sizes(18, 24), sizes(24, 24)),
    ("en", "From £18 for S to £24 for L.", sizes(18, 20, 24), sizes(26, 20, 24)),
    ("en", "S costs £18, so two cost £36.", sizes(18, 20, 36), sizes(20, 22, 38)),
    ("en", "It comes in 3 finishes.", {"Stock": "3"}, {"Stock": "7"}),
    ("fr", "Livré en 1 jour ouvré.", {"Livraison": "1 jour ouvré"}, {"Livraison": "3 jours ouvrés"}),
    ("fr", "Une garantie d'un an.", {"Garantie": "1 an"}, {"Garantie": "2 ans"}),
    ("en", "The set has 2 bowls.", {"Contents": "2 bowls"}, {"Contents": "1 bowl"}),
    ("en", "The small one is 24 cm.", {"Sizes": ["24 cm", "28 cm"]}, {"Sizes": ["28 cm", "32 cm"]}),
    ("en", "Prices begin at £18.", sizes(18, 20, 24), sizes(23, 22, 26)),
    ("en", "A small treat at £18.", {"Price": "18", **sizes("", "", "")}, sizes(20, 18, 18)),
    ("en", "On sale at £18.", SALE, {"Price": "24"}),
    ("en", "A pair of mugs.", {"Pack": "2 mugs"}, {"Pack": "6 mugs"}),
    ("en", "Only 99p.", "0.99", "1.20"),
    ("en", "A 2-year warranty.", {"Warranty": "24 months"}, {"Warranty": "3 months"}),
    ("en", "It costs £18.", {"Price": "£18"}, {"Price": "€20"}),
    ("en", "It costs £18.", {"Price": "18", "Notes": "This mug costs £18."}, {"Price": "20"}),
    ("en", "<p>£<b>18</b>.50</p>", "18.50", "19.75"),
    ("en", "It ships on 13 March 2027.", {"Ships": "2027-03-13"}, {"Ships": "April 2027"}),
    ("en", "It ships on 03/03/2027.", {"Ships": "2027-03-03"}, {"Ships": "2027-04-02"}),
    ("en", "Our 2027 edition.", {"Ships": "2027-03-13"}, {"Ships": "2028-04-02"}),
    ("en", "It opens at 9 am.", {"Opens": "9 am"}, {"Opens": "10 am"}),
    ("en", "It lasts 1 h 30.", {"Length": "1 h 30"}, {"Length": "2 h"}),
    ("en", "It weighs 1.2 kg.", {"Weight (g)": "1200"}, {"Weight (g)": "1234.5"}),
    ("en", "It weighs about 500 g.", {"Weight": "500 g"}, {"Weight": "600 g"}),
    ("en", "A two-year warranty.", {"Warranty": "2 years"}, {"Warranty": "25 years"}),
    ("en", "These 2 years.", {"Warranty": "2 years"}, {"Warranty": "1 year"}),
    ("en", "Warranty: 2 years of cover that protect the pump.", {"Warranty": "2 years"}, {"Warranty": "1 year"}),
    ("en", "It costs £18.", "18", "0"),
    ("en", "It is £0 to post.", {"Delivery": "£0"}, {"Delivery": "£4"}),
    ("en", "Warranty: 2 Years.", {"Warranty": "2 years"}, {"Warranty": "1 year"}),
    ("en", "It costs £18, so you save about £6.", SALE, {"Price": "20"}),
    ("en", "It costs £18.", {"Price": "18"}, sizes(18, 20)),
    ("en", "Store at 5 °C.", {"Storage": "5 °C"}, {"Storage": "-18 °C"}),
    ("en", "It costs £18, so you save over £5.", SALE, {"Price": "20"}),
    ("en", "It costs £18, or £36 for two.", {"Price": "£18", "Gift box": "£36"}, {"Price": "£20"}),
    (
        "en",
        "From £18, was £24.",
        sizes(18, 20) | {"Compare at price": "24"},
        sizes(21, 19) | {"Compare at price": "24"},
    ),
    ("en", "It measures 40 x 60 cm.", {"Size": "40 x 60 cm"}, {"Size": "60 x 40 cm"}),
    ("en", "It is glazed.", {"Notes": "It is glazed."}, {"Notes": "It is glazed. Only the rim is."}),
    ("en", "It is dishwasher safe.", {"Name": "Mug", "Price": "18"}, {"Care": "never use a dishwasher"}),
]


@pytest.mark.parametrize(("language", "text", "old", "new", "expected"), SWAPPED)
def test_a_new_figure_is_written_as_the_old_one_was(language, text, old, new, expected):
    result, verdict = updated(language, text, old, new)
    assert verdict.passed
    assert (result.kind, result.draft, result.reworded) == ("figures", expected, False)
    assert result.verdict.passed
    assert all(result.draft[swap.start : swap.end] == swap.new for swap in result.swaps)


@pytest.mark.parametrize(("language", "text", "old", "new"), KEPT)
def test_a_text_that_is_still_true_is_kept(language, text, old, new):
    result, _ = updated(language, text, old, new)
    assert (result.kind, result.draft, result.swaps, result.doubted) == ("kept", text, (), ())


@pytest.mark.parametrize(("language", "text", "old", "new"), DOUBTED)
def test_a_sentence_that_may_be_false_is_doubted_and_left(language, text, old, new):
    result, _ = updated(language, text, old, new)
    assert (result.kind, result.draft, len(result.doubted)) == ("reread", text, 1)


def test_a_swap_that_does_not_read_back_is_undone_and_the_others_stay(monkeypatch):
    respelt = spelling.respelt
    monkeypatch.setattr(
        spelling, "respelt", lambda figure, old, new, text: respelt(figure, old, new + (new == 22), text)
    )
    result, _ = updated("en", "S is £18. M is £20.", sizes(18, 20), sizes(19, 22))
    assert (result.kind, result.draft, len(result.doubted)) == ("reread", "S is £19. M is £20.", 1)


def test_a_swap_is_the_figure_with_its_unit_and_its_place_in_the_new_draft():
    before, after = (Brief(sizes(*prices), fields={"title": {}, "body": {}}) for prices in ((9, 24), (10.5, 26)))
    result = update({"title": "Mug from £9", "body": "S is £9 each. M is £24."}, (), before, after)
    assert result.draft == {"title": "Mug from £10.50", "body": "S is £10.50 each. M is £26."}
    assert result.swaps == (
        Swap("title", "£9", "£10.50", 9, 15),
        Swap("body", "£9", "£10.50", 5, 11),
        Swap("body", "£24", "£26", 23, 26),
    )


def test_safe_swaps_are_made_beside_a_doubted_sentence():
    result, _ = updated("en", "It costs £18. A bargain at £18.", "18", "120")
    assert (result.kind, result.draft) == ("reread", "It costs £120. A bargain at £18.")
    assert [result.draft[one.start : one.end] for one in result.doubted] == ["A bargain at £18."]


def test_any_prices_in_any_spelling_change_nothing_but_the_figures():
    chance = random.Random(7)
    spellings = {
        "en": ("From {}. The M costs {} and the L {}.", [("£{}", ",", "."), ("<b>{} USD</b>", "", ".")]),
        "fr": ("Dès {}. Le M coûte {} et le L {}.", [("{} €", " ", ","), ("<b>{}&nbsp;&euro;</b>", "&nbsp;", ",")]),
    }
    for _ in range(60):
        language = chance.choice(["en", "fr"])
        frame, styles = spellings[language]
        (sign, gap, mark), cents = chance.choice(styles), chance.choice([1, 100])
        old, new = ([Decimal(one) / cents for one in chance.sample(range(200, 3000 * cents), 3)] for _ in range(2))
        old.sort()
        digits = (f"{one:,.{2 * (cents > 1)}f}".translate({ord(","): gap, ord("."): mark}) for one in old)
        text = frame.format(*map(sign.format, digits))
        result, _ = updated(language, text, sizes(*old), sizes(*new))
        assert (result.kind, result.verdict.passed) == ("figures", True), text
        number = r"\d(?:[\d,.\s]|&nbsp;)*\d|\d"
        assert re.sub(number, "#", result.draft) == re.sub(number, "#", text)
        written = [re.sub(rf"[^\d{mark}]", "", one).replace(mark, ".") for one in re.findall(number, result.draft)]
        assert list(map(Decimal, written)) == [min(new), *new[1:]]


def test_the_swap_of_a_date_leaves_out_the_words_that_bound_it():
    result, _ = updated("en", "The closing date is 10 April.", {"Closes": "2027-04-10"}, {"Closes": "2027-05-03"})
    assert result.swaps == (Swap(None, "10 April", "3 May", 20, 25),)
