"""Facts that hold a list of records. In a text, {right|wrong} gives a faithful and a faulty version."""

import pytest

from arbitre import Brief, check
from tests.checks.cases import both, found


def records(keys, *rows):
    return [{key: value for key, value in zip(keys.split("; "), row, strict=True) if value} for row in rows]


MUG = {
    "Title": "Harbour mug",
    "variants": records(
        "Size; Price; Compare-at price; Weight (g)",
        ("Small", "18.00", "22.00", "320"),
        ("Large", "24.00", "30.00", "520"),
    ),
}
TEE = {
    "Title": "Harbour tee",
    "variants": records(
        "Size; Colour; Price",
        *(
            (size, colour, price)
            for size, price in {"S": "£18", "M": "£18", "L": "£24", "XL": "£26"}.items()
            for colour in ("Navy", "Forest green")
        ),
    ),
}
RUG = {
    "Title": "Rug",
    "sizes on sale": records(
        "Length; Colour; Price",
        *(
            (f"{100 + 10 * step} cm", colour, f"{50 + 5 * step}.00")
            for step in range(25)
            for colour in ("Red", "Blue", "Green", "Grey")
        ),
    ),
}
ON_SALE = {
    "Name": "Mug",
    "variants": records(
        "Size; Sale price; Regular price", ("Regular", "", "18"), ("Large", "20", "24"), ("Giant", "", "30")
    ),
}
DESCRIBED = {
    "Title": "Mug",
    "variants": records(
        "Size; Note; Price",
        ("Small", "A mug for a short coffee.\nGlazed\n- By hand", "18.00"),
        ("Large", "A mug for a long tea.\nGlazed", "24.00"),
    ),
}
COCOTTE = {
    "Nom": "Cocotte Margot",
    "variantes": records(
        "Diamètre; Prix; Prix barré; Poids (g)",
        ("20 cm", "129.00", "149.00", "2900"),
        ("24 cm", "159.00", "189.00", "4200"),
        ("28 cm", "199.00", "229.00", "5600"),
    ),
}
NAPPE = {
    "Nom": "Nappe Aubrac",
    "Description": "Nappe en lin lavé 185 g/m².\nCette nappe de 2 m coûte […].",
    "variantes": records(
        "Taille; Couleur; Prix; Poids (g)",
        *(
            (f"160 x {side} cm", colour, price, weight)
            for side, price, weight in [(160, "79.00", "520"), (250, "99.00", "780"), (300, "129.00", "940")]
            for colour in ("Écru", "Bleu nuit")
        ),
    ),
}
SAC = {"Nom": "Sac Léon", "variantes": records("Taille; Prix", ("S", "49,00 €"), ("M", "59,00 €"), ("L", "69,00 €"))}
BASKET = {"Nom": "Basket Lou", "variantes": records("Pointure; Prix", ("38", "89.00"), ("40", "95.00"))}


def table(*rows):
    cells = ("".join(f"<td>{cell}</td>" for cell in row.split("; ")) for row in rows)
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def keys_for(facts, text):
    return {"language": "fr" if "Nom" in facts else "en", "format": "html" if "<" in text else "plain"}


def each(*groups):
    return [pytest.param(facts, text, id=text[:60]) for facts, *texts in groups for text in texts]


@pytest.mark.parametrize(
    ("facts", "text"),
    each(
        (
            MUG,
            "The large is {£24|£18}.",
            "Small £18, large {£24|£18}.",
            "Small {£18 large £24|£24 large £18}",
            "£18 for the small and {£24|£18} for the large.",
            "{£18 (small) or £24|£24 (small) or £18} (large).",
            "At {£24|£18}, the large is a bargain.",
            "The large, ideal for tea lovers, costs {£24|£18}.",
            "Small or large, at {£18 and £24|£24 and £18} respectively.",
            "Small or large, {from £18|£18}.",
            "Both sizes cost {under £25|£18}.",
            "The large is £24, was {£30|£22}.",
            "The large is {£24|£30}.",
            "Large: £24 ({£30|£22} before).",
            "From £18 (was {£22|£30}).",
            "£18 for the small or £24 for the large, down from {£22 and £30|£30 and £22}.",
            "The large weighs {520 g|320 g}.",
            "The {large weighs about 500 g|small weighs about 500 g}.",
            "From {£18|£24}.",
            "Up to {£24|£18}.",
            "A mug with a large handle, from {£18|£24}.",
            "<ul><li>Small: £18</li><li>Large: {£24|£18}</li></ul>",
            "<h3>Small</h3><p>£18</p><h3>Large</h3><p>{£24|£18}</p>",
            "<ul><li>Small</li><li>Large</li></ul><p>From {£18|£17}</p>",
            table("Size; Price; Weight", "Small; £18; 320 g", "Large; £24; {520 g|320 g}"),
            table("Size; Small; Large", "Price; £18; {£24|£18}"),
        ),
        (
            TEE,
            "S and M are £18, L is £24 and XL {£26|£24}.",
            "{S and M are £18|M and L are £18}.",
            "The navy in XL is {£26|£24}.",
            "The large is {£24|£18}.",
            "Extra large costs {£26|£24}.",
            "In navy or forest green, sizes S to XL, from {£18|£24}.",
            "£18 to {£26|£24}.",
            "Choose navy or green, and pay between £18 and {£26|£24}.",
            "L and XL from {£24|£18}.",
            "{L in all colours is £24|All sizes £18}.",
        ),
        (RUG, "The 300 cm rug in grey is {£150|£145}.", "From {£50|£55} to £170."),
        (ON_SALE, "Regular £18, large £20 (was £24), giant {£30|£18}.", "The large is {£20|£24}."),
        (DESCRIBED, "In two sizes. The large is {£24|£18}."),
        (
            COCOTTE,
            "À partir de {129,00|159,00} €.",
            "À partir de 129 €, et {199|159} € en 28 cm.",
            "De 129 à {199|159} €.",
            "20 cm (129 €), 24 cm ({159|199} €).",
            "En 20, 24 ou 28 cm, à 129, {159 et 199|199 et 159} € respectivement.",
            "La cocotte de 20 cm pèse {2,9|4,2} kg.",
            "La 24 cm est à 159 € au lieu de {189|149} €.",
            "Jusqu'à 28 cm, dès {129|159} €.",
            "Toutes les tailles sont {à moins de 200|à 129} €.",
        ),
        (
            NAPPE,
            "En 160 x 250 cm, écru, elle coûte {99|79} €.",
            "En 1,60 x 2,50 m, {99|79} €.",
            "En 160 x 160, 160 x 250 ou 160 x 300 cm, à {79, 99|99, 79} et 129 €.",
            table("Taille; Prix", "160 x 160 cm; 79 €", "160 x 250 cm; {99|79} €"),
        ),
        (SAC, "Le grand modèle est à {69|49} €.", "Un grand classique à petit prix, dès {49|59} €."),
        (BASKET, "La pointure 40 coûte {95|89} €.", "Le 38 à {89|95} €."),
    ),
)
def test_a_value_holds_only_for_its_own_variant(facts, text):
    faithful, faulty = both(facts, text, **keys_for(facts, text))
    assert faithful == []
    assert faulty
    assert faulty <= {"figure.misplaced", "figure.changed"}


@pytest.mark.parametrize(
    ("facts", "text"),
    each(
        (MUG, "Save {£6|£4} on the large.", "Two large mugs for {£48|£36}.", "In {two|three} sizes."),
        (RUG, "In {25|24} lengths.", "{Four|Five} colours.", "Two 300 cm rugs for {£300|£100}."),
        (NAPPE, "{Deux|Trois} coloris."),
        (COCOTTE, "{Trois|Quatre} tailles."),
    ),
)
def test_what_follows_from_the_variants_passes(facts, text):
    faithful, faulty = both(facts, text, **keys_for(facts, text))
    assert (faithful, bool(faulty)) == ([], True)


@pytest.mark.parametrize(
    ("facts", "text"),
    each(
        (
            MUG,
            "Yours for £18.",
            "It weighs 520 g.",
            "A large handle for £18.",
            "Bigger than the small, it costs £24.",
            "The small is lovely, and the bigger one costs £24.",
            "It costs £18, and a large is also available.",
        ),
        (TEE, "In navy, £18."),
    ),
)
def test_a_figure_that_is_plainly_tied_to_no_variant_only_warns(facts, text):
    assert [finding[:2] for finding in found(facts, text)] == [("figure.unsure", "warning")]


@pytest.mark.parametrize("text", ["£18 or £24, depending on size.", "Pick the large for tea. It costs £24."])
def test_a_list_of_the_prices_or_a_name_just_before_needs_no_warning(text):
    assert found(MUG, text) == []


def test_another_fact_with_a_variants_price_keeps_it():
    facts = MUG | {"Delivery": "£18"}
    assert found(facts, "The large ships with delivery at £18.") == []
    assert found(facts, "The large is £18.") == [("figure.misplaced", "error", "£18")]


def test_the_old_description_excuses_no_price():
    facts = MUG | {"Description": "The large mug is £18."}
    assert found(facts, "The large mug is £18.") == [("figure.misplaced", "error", "£18")]


@pytest.mark.parametrize(
    ("facts", "text", "advice"),
    [
        (MUG, "The large is £18.", "for “Large” the brief says “24.00” (Price)"),
        (MUG, "The large is £19.", "for “Large” the brief says “24.00” (Price)"),
        (MUG, "From £24.", "this is not the lowest, for “Small” the brief says “18.00” (Price)"),
        (MUG, "In three sizes.", "the brief lists 2 (“Small, Large”)"),
        (SAC, "Le grand modèle est à 49 €.", "pour « L », le brief dit « 69,00 € » (Prix)"),
    ],
)
def test_the_message_gives_the_variants_own_value(facts, text, advice):
    (finding,) = check(text, Brief(facts=facts, **keys_for(facts, text))).findings
    assert " ".join(finding.message.split()).endswith(advice)


@pytest.mark.parametrize(
    ("text", "variants"),
    [
        ("The M in forest green is £18.", ["M Forest green"]),
        ("M is £18.", ["M Navy", "M Forest green"]),
        ("Navy from £18.", ["S Navy", "M Navy"]),
    ],
)
def test_the_evidence_is_the_fact_of_each_variant_that_is_named(text, variants):
    brief = Brief(facts=TEE, language="en")
    (evidence,) = check(text, brief).evidence
    cited = [TEE["variants"][brief.facts_text.count("Size:", 0, fact.start) - 1] for fact in evidence.facts]
    assert [f"{one['Size']} {one['Colour']}" for one in cited] == variants


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("In navy or forest green.", []),
        ("From small to extra large.", []),
        ("In sage.", [("attribute.changed", "error", "sage")]),
        ("In navy or sage.", [("attribute.added", "warning", "sage")]),
    ],
)
def test_of_a_sheets_choices_an_item_has_those_of_its_variants(text, findings):
    choices = {"Colour": ["Navy", "Forest green", "Sage"], "Size": ["Small", "Large", "XL"]}
    assert found(TEE, text, sheet_choices=choices) == findings


def test_a_size_that_no_variant_has_is_another_choice():
    findings = found(MUG, "It comes in medium.", sheet_choices={"Size": ["Small", "Medium", "Large"]})
    assert findings == [("attribute.changed", "error", "medium")]


def test_one_price_is_enough_to_state_that_of_an_item_with_variants():
    brief = Brief(facts=MUG, must_state=["Price"])
    assert [[one.code for one in check(text, brief).findings] for text in ("From £18.", "A mug.")] == [
        [],
        ["mention.unstated"],
    ]
