import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import arbitre
from arbitre import Brief, check
from arbitre.text.words import count_characters, count_words
from arbitre.verdict import Finding, Verdict
from arbitre.workshop.builtin import compose
from tests.offer import EXAMPLES, events

DAYPACK = """Capacity: 28 L
Product: Fellway 28 daypack
Weight: 0.9 kg
Fabric: 75% recycled nylon
Price: £79 inc VAT
Warranty: 24 months
Delivery: £3.95, 2-4 working days"""


def written(facts, language="en", **keys):
    made = compose(Brief(facts=facts, language=language, **keys))
    assert made.obstacle is None
    return made.text


@pytest.mark.parametrize("example", ["offer", "product"])
@pytest.mark.parametrize("judge", ["arbiter", "critic"])
def test_the_checks_alone_accept_an_example_and_nothing_scores_it(example, judge):
    result = arbitre.write(EXAMPLES / example / "brief.yaml", model="builtin", judge=judge, trace="trace.jsonl")
    assert (result.status, result.decided_by, [one.scores for one in result.history]) == ("accepted", "arbiter", [{}])
    assert arbitre.audit("trace.jsonl").ok


def test_the_command_says_who_decided_and_how_to_get_prose(cli):
    ran = cli("write", EXAMPLES / "product/brief.yaml")
    assert ("by the checks alone" in ran.err, "--model" in ran.err, "/5" in ran.err) == (True, True, False)


def test_a_row_is_its_name_then_its_description_and_its_other_cells():
    row = {
        "sku": "tee-01",
        "name": "Ridge&reg; Tee",
        "Body (HTML)": '<p style="font-size: 14px">It stays <b>cool</b>.</p><ul><li>Flat seams</li></ul>',
        "base_image": "/m/h/tee-green.jpg",
        "gallery": "https://cdn.example/1.png?v=17, https://cdn.example/2.png",
        "page": "https://shop.example/tee",
        "stock": "n/a",
        "price": "$31",
    }
    assert (
        written(row)
        == "Ridge® Tee\nSKU: tee-01\nIt stays cool.\n• Flat seams\nPage: https://shop.example/tee\nPrice: $31"
    )


@pytest.mark.parametrize(
    ("language", "key", "value", "line"),
    [
        ("en", "weight_kg", 1.1, "Weight: 1.1 kg"),
        ("fr", "weight_kg", 1.1, "Weight : 1,1 kg"),
        ("fr", "Poids (kg)", "2,7", "Poids : 2,7 kg"),
        ("fr", "Poids (kg)", "800 g", "Poids (kg) : 800 g"),
        ("fr", "surface_m2", "60", "Surface : 60 m²"),
        ("fr", "Prix TTC (€)", "49", "Prix TTC : 49 €"),
        ("fr", "prixVenteHT", "49 €", "Prix vente HT : 49 €"),
        ("fr", "duree_jours", 2, "Duree : 2 jours"),
        ("en", "Price (£)", "45", "Price: £45"),
        ("en", "price_eur_per_month", 45, "Price per month: 45 EUR"),
        ("en", "Size (cm)", "30 x 20", "Size: 30 x 20 cm"),
        ("en", "power_w", 1200, "Power: 1200 W"),
        # None of these units is the value's own.
        ("fr", "prix_m2", "3000", "Prix m² : 3000"),
        ("en", "size_m", "12", "Size m: 12"),
        ("en", "Made in", "2020", "Made in: 2020"),
        ("en", "Model year", "2020", "Model year: 2020"),
        ("en", "speed_km_h", "25", "Speed km h: 25"),
        ("en", "weight_g_m2", "185", "Weight g m²: 185"),
        # Flags, and counts that look like them.
        ("en", "In stock?", "1", "In stock: yes"),
        ("fr", "has_elevator", "0", "Has elevator : non"),
        ("fr", "Déhoussable", 1, "Déhoussable : oui"),
        ("en", "organic", False, "Organic: no"),
        ("en", "bedrooms", "1", "Bedrooms: 1"),
        ("fr", "Étage", "0", "Étage : 0"),
        ("en", "In stock?", "7", "In stock: 7"),
        ("en", "sizes", ["S", "M"], "Sizes: S, M"),
        (
            "en",
            "Care",
            "Avoid sunlight. Mention of bleach voids the warranty.",
            "Care: Avoid sunlight. Mention of bleach voids the warranty.",
        ),
    ],
)
def test_a_key_and_its_value_make_a_line(language, key, value, line):
    assert written({key: value}, language) == line


@pytest.mark.parametrize(
    ("language", "facts"),
    [
        ("fr", "Entre deux balades, plongez dans la piscine. Éviter le contact avec les yeux."),
        ("fr", "Chalet Morzine\n4 couchages\nsauna\n890 € la semaine\nMémoire interne : 64 Go"),
        ("en", "Don't miss our sale on 3 May.\nBring your own mug. The blanket is soft, light, warm."),
        ("en", "Not included:\n- flights\n- insurance"),
        ("en", "Tent\nSold separately:\n- footprint\nPrice: £199\n\nSize 150*60*90 cm."),
        ("fr", "Vous négociez le prix d'achat. Vous suivez la marge."),
        ("fr", "Peinture\nTon : gris perle\nPrécisez vos disponibilités."),
        ("en", "£5 / seat / month / ex VAT"),
    ],
)
def test_sentences_and_notes_stay_as_written(language, facts):
    assert written(facts, language) == facts


@pytest.mark.parametrize(
    "facts",
    ["Product: Tern\nIt costs £5.", {"description": "<h2>Tern</h2><p>It costs £5.</p>", "name": "Tern"}],
)
def test_the_name_stands_once_and_what_leans_on_it_follows(facts):
    assert written(facts) == "Tern\nIt costs £5."


def test_wrapped_prose_is_one_sentence():
    assert written("We repair bikes in the\nheart of York.") == "We repair bikes in the heart of York."


def test_markdown_keeps_its_lines_apart():
    assert written({"name": "Mug", "price": "£9"}, format="markdown") == "Mug\n\nPrice: £9"


@pytest.mark.parametrize(
    ("language", "facts", "text"),
    [
        ("fr", "Garantie 5 ans. C'est pour un post Facebook, ton chaleureux.", "Garantie 5 ans."),
        ("fr", "Prix : 90 € (indiquer le total pour 3)\nTon : sobre", "Prix : 90 €"),
        ("fr", "Bonjour, on ouvre le 3 mai. Surtout pas d'allégation santé.", "On ouvre le 3 mai."),
        ("fr", "Fiche produit pour la table Solène, ton sobre.", "La table Solène."),
        ("fr", "Préciser que le parking est gratuit.", "Le parking est gratuit."),
        ("en", "A kettle. Don't claim that it is British. That would be false.", "A kettle."),
        ("en", "Keep it friendly please\nPrice: £9", "Price: £9"),
        ("en", "Job ad please. We have 60 covers.", "We have 60 covers."),
        ("en", "price: £95\nplease also quote the total for a team of 4", "Price: £95"),
        ("en", "Leaflet for Spoke Cycles, York. Keep it friendly, nothing soppy.", "Spoke Cycles, York."),
        ("en", "Hi, can you write our ad? We have 3 vets. Thanks!", "We have 3 vets."),
        ("en", "We have 3 vets.\nInstructions:\n- be brief", "We have 3 vets."),
    ],
)
def test_what_is_said_to_the_writer_is_left_out(language, facts, text):
    assert written(facts, language) == text


@pytest.mark.parametrize(
    ("language", "note"),
    [
        ("fr", "achat 12 € (confidentiel)"),
        ("fr", "Coût de revient (interne) : 12 €"),
        ("fr", "CONFIDENTIEL - coût de revient 12 €"),
        ("fr", "coût de revient 12 €, à ne pas publier"),
        ("fr", "Le coût de revient est de 12 €. Ne pas diffuser."),
        ("fr", "Ne pas mentionner la remise, elle est de 12 %."),
        ("fr", "Interne :\nCoût : 5 €\nTransport : 12 €"),
        ("fr", "Tarif pro : 30 € (achat 12 €, interne)"),
        ("fr", {"Prix d'achat HT": "12 €"}),
        ("fr", {"commentaire_interne": "vendeur pressé, 12 visites"}),
        ("fr", "Ne parle pas des 12 retours."),
        ("en", "Confidential: a recall is likely. 12 motors burnt."),
        ("en", "## Internal notes\n\nThe landlord is abroad.\n\nHe would take £12."),
        ("en", "we pay £12 [internal]"),
        ("en", "we pay £12\n(confidential)"),
        ("en", "Trade price: £12; not to be published"),
        ("en", "Trade price: £12 - do not publish"),
        ("en", "Confidential. We pay £12."),
        ("en", "## Internal use only\n\n- we pay £12"),
        ("en", {"confidential": {"trade price": "£12"}}),
        ("en", {"maker": {"price": "£12", "confidential": True}}),
        ("en", {"trade price (internal)": "£12"}),
        ("en", {"internal_notes": "we pay £12"}),
        ("en", {"tags": ["oak", "£12 (internal)"]}),
    ],
)
def test_a_fact_marked_confidential_is_left_out(language, note):
    label = {"fr": "Prix", "en": "Price"}[language]
    text = written(f"{label}: 30 €\n{note}" if isinstance(note, str) else {label: "30 €"} | note, language)
    assert ("30" in text, "12" in text) == (True, False), text


def test_the_name_and_the_price_are_kept_when_room_is_short():
    assert written(DAYPACK, words=(5, 8)) == "Fellway 28 daypack\nPrice: £79 inc VAT"


@pytest.mark.parametrize("size", [9, 14, 20, 22])
def test_an_exact_number_of_words_is_reached_by_choosing_facts(size):
    assert count_words(written(DAYPACK, words=(size, size))) == size


def test_a_narrow_range_of_characters_is_reached_by_choosing_facts():
    assert count_characters(written(DAYPACK, characters=(70, 72))) in range(70, 73)


def test_a_record_is_kept_or_left_out_whole():
    facts = {"plans": [{"name": "Basic", "price_gbp": 9}, {"name": "Plus", "price_gbp": 15}]}
    assert written(facts, must_avoid=["basic"]) == "Plans:\n- Name: Plus, Price: 15 GBP"


@pytest.mark.parametrize(
    "facts",
    [
        "Cake\n\nContains\n- oats\n\nFree from\n- gluten",
        "# Cake\n## Contains\n- oats\n## Free from\n- gluten",
        "Cake\nContains:\n- oats\nFree from:\n- gluten",
        {"name": "Cake", "description": "<h3>Contains</h3><ul><li>oats</li></ul><h3>Free from</h3><p>gluten, nuts</p>"},
    ],
)
@pytest.mark.parametrize("keys", [{"words": (0, 4)}, {"words": (0, 5)}, {"must_avoid": ["free"]}])
def test_an_item_never_moves_under_another_heading(facts, keys):
    assert re.findall(r"\w+", written(facts, **keys)) == ["Cake", "Contains", "oats"]


def test_a_line_stays_with_the_offer_that_its_paragraph_names():
    facts = "Basic plan\n£5 a month\n\nPro plan\n£15 a month\nPhone support"
    text = written(facts, words=(0, 7), must_include=["Phone support"])
    assert text.split("\n\n")[-1] == "Pro plan\nPhone support"


def test_nested_keys_are_indented():
    facts = {"box": {"cushion": {"colour": "red"}, "weight": "48 kg"}}
    assert written(facts) == "Box:\n- Cushion:\n  - Colour: red\n- Weight: 48 kg"


def test_a_claim_goes_with_its_exception():
    facts = "Gâteau Lina. Sans gluten. Sauf la version chocolat."
    assert written(facts, "fr", must_avoid=["chocolat"]) == "Gâteau Lina."


def test_a_heading_never_stands_without_an_item():
    assert written("Tour of Crete\nNot included:\n- flights", words=(1, 4)) == "Tour of Crete"


def test_a_fact_with_a_mention_comes_before_any_other():
    assert written(DAYPACK, characters=(0, 30), must_include=["recycled nylon"]) == "Fabric: 75% recycled nylon"


def test_a_mention_that_no_fact_holds_stands_alone():
    assert written("The pattern is woven.", must_include=["Tern"]) == "The pattern is woven.\n\nTern"


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_fact_with_a_forbidden_term_is_left_out_with_its_pronoun(gap):
    facts = gap.join(["We sell tents.", "The best one sleeps 4.", "It costs £300.", "We open at 9am."])
    assert written(facts, must_avoid=["best"]) == "We sell tents.\nWe open at 9am."


def test_a_fact_that_the_checks_refuse_is_left_out(monkeypatch):
    def strict(text, brief):
        start = text.find("lasts")
        return Verdict((Finding("claim", "error", "no", None, start, start + 5, code="claim.invented"),) * (start >= 0))

    monkeypatch.setattr("arbitre.workshop.builtin.check_stated", strict)
    assert written("Warranty: 2 years\nThe paint lasts.\nPrice: £9") == "Warranty: 2 years\nPrice: £9"


def test_each_field_gets_its_kind_of_text():
    fields = {
        "title": {"must_include": ["28 L"], "words": [1, 9]},
        "meta": {"characters": [60, 90]},
        "body": {"words": [20, 80]},
    }
    result = arbitre.write(Brief(facts=DAYPACK, must_include=["fellway.example"], fields=fields), model="builtin")
    assert (result.status, result.fields["title"]) == ("accepted", "Fellway 28 daypack – 28 L")
    assert [name for name, text in result.fields.items() if "fellway.example" in text] == ["body"]


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"facts": "Prix : 5 €", "language": "fr", "words": (40, 60)}, "les faits sont trop peu nombreux"),
        ({"facts": DAYPACK + " from the day of the order", "language": "fr"}, "les faits sont dans une autre langue"),
        ({"facts": "Le gîte accueille 6 personnes et le ménage est en option.", "language": "en"}, "the facts are in"),
        ({"facts": f"We sell {'very ' * 40}big tents.", "words": (15, 20)}, "no choice of whole facts"),
        ({"facts": "Job ad please. Keep it short."}, "no fact is left"),
        ({"facts": "It costs £30.", "fields": {"title": {}}}, "no name in the facts"),
    ],
)
def test_a_brief_that_cannot_be_met_is_rejected_with_the_reason(keys, reason):
    result = arbitre.write(Brief(**keys), model="builtin")
    assert (result.status, result.reason[: len(reason)]) == ("rejected", reason)


def test_a_batch_gives_the_reason_beside_the_row(cli, tmp_path):
    (tmp_path / "shop.csv").write_text("name,brief.words\nMug,40-60\n")
    cli("batch", "shop.csv", "-o", "out.jsonl")
    assert events("out.jsonl")[0]["findings"].startswith("the facts are too few")


def test_french_names_do_not_make_a_row_french():
    assert written({"name": "Crème de la Mer", "brand": "Maison des Thés"}) == "Crème de la Mer\nBrand: Maison des Thés"


YES_NO = ("yes", "no", "oui", "non")
PIECES = [
    *("Prix : ", "Price: ", "name", "- ", "\n", " / ", ", ", ". ", " ", "(", ")", ":", "{0}", "\\1", "\t", "\x1b"),
    *("<p>", "&amp;", "**", "_kg", "\nName: ", "<h2>", "\n\n", "description", "- ", "But "),
    *("19 €", "£4.50", "2-4 days", "9h-17h", "13/03/2027", "30 min", "max ", "gratuit", "free ", "oui", "no", "-20 %"),
    *("livraison ", "delivery ", "Zorg", "a.example", "ton sobre", "please ", "il ", "it ", "internal"),
]
NOTES = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
FACTS = NOTES.map("Lot 7\n{}".format) | st.dictionaries(NOTES, NOTES | st.lists(NOTES)).map({"n": 7}.__or__)


@given(FACTS, st.sampled_from(["fr", "en"]))
def test_any_facts_give_a_text_that_passes_or_a_reason_and_nothing_of_its_own(facts, language):
    brief = Brief(facts=facts, language=language, words=(0, 60))
    made = compose(brief)
    assert made.obstacle or check(made.text, brief).passed
    given_characters = re.sub(r"[\W_]", "", brief.facts_text.lower())
    assert all(word in given_characters for word in re.findall(r"[a-z]+|\d+", made.text.lower()) if word not in YES_NO)
    assert compose(brief) == made


def test_html_is_paragraphs_of_escaped_facts_and_a_title_has_no_tag():
    facts = "Marks & Reed mug\nWeight: <1 kg\n\nIt is glazed by hand."
    html = "<p>Marks &amp; Reed mug<br>\nWeight: &lt;1 kg</p>\n<p>It is glazed by hand.</p>"
    assert written(facts, format="html") == html
    brief = Brief(facts=facts, language="en", format="html", fields={"title": {"words": [1, 3]}})
    assert compose(brief, "title").text == "Marks &amp; Reed mug"


@pytest.mark.parametrize(
    ("cell", "line"), [("<del>£99</del> £79", "\nPrice: £79"), ("Was <del>£99</del>, now £79", "")]
)
def test_a_struck_price_is_never_written(cell, line):
    assert written({"Name": "Tern", "Price": cell}) == f"Tern{line}"


@pytest.mark.parametrize(
    ("language", "facts", "key", "line"),
    [
        ("en", DAYPACK, "Warranty", "Warranty: 24 months"),
        ("fr", {"nom": "Sac Fellway", "prix": "79 € TTC", "tissu": "nylon recyclé", "poids_kg": 2}, "poids_kg", "2 kg"),
    ],
)
def test_a_fact_that_must_be_stated_comes_before_any_other(language, facts, key, line):
    assert line not in written(facts, language, words=[1, 8])
    assert line in written(facts, language, words=[1, 8], must_state=[key])


@pytest.mark.parametrize(
    ("facts", "avoided", "text"),
    [("Vendeur F/H", [], "Vendeur F/H"), ("Vendeur", [], "Vendeur\n\nH/F"), ("Vendeur", ["H/F"], "Vendeur\n\nF/H")],
)
def test_of_a_mention_s_wordings_the_facts_own_is_taken_or_else_the_first_allowed(facts, avoided, text):
    assert written(facts, "fr", must_include=[["H/F", "F/H"]], must_avoid=avoided) == text


CLOTH = {
    "Nom": "Nappe Aubrac",
    "Marque": "Maison Lin",
    "Description": "La nappe Aubrac.\nLin lavé 185 g/m².\nCette nappe coûte […] seulement. Elle part vite.\n"
    "Marque : Maison Lin\nLavable à 40 °C.\nMaison Lin.",
    "variantes": [
        {"Taille": "160 x 160 cm", "Couleur": "Écru", "Prix": "79.00", "Poids (g)": "520"},
        {"Taille": "160 x 250 cm", "Couleur": "Écru", "Prix": "109.00", "Poids (g)": "810"},
    ],
}
SMALL, LARGE = "160 x 160 cm, Écru : Prix 79,00, Poids 520 g", "160 x 250 cm, Écru : Prix 109,00, Poids 810 g"


def test_an_item_with_variants_gets_each_of_a_shop_s_fields():
    fields = {
        "body": {"format": "html"},
        "seo_title": {"characters": [0, 70]},
        "seo_description": {"characters": [0, 320]},
        "points": {"items": 5},
    }
    result = arbitre.write(Brief(facts=CLOTH, language="fr", fields=fields), model="builtin")
    assert result.status == "accepted"
    assert result.fields == {
        "body": "<p>Nappe Aubrac<br>\nMarque : Maison Lin<br>\nLin lavé 185 g/m².<br>\nLavable à 40 °C.<br>\n"
        f"Variantes :</p>\n<ul>\n<li>{SMALL}</li>\n<li>{LARGE}</li>\n</ul>",
        "seo_title": "Nappe Aubrac",
        "seo_description": "Nappe Aubrac. Lin lavé 185 g/m². Lavable à 40 °C. Marque : Maison Lin.",
        "points": f"Lin lavé 185 g/m².\nLavable à 40 °C.\nMarque : Maison Lin\n{SMALL}\n{LARGE}",
    }
    assert written(CLOTH, "fr", format="html") == result.fields["body"]


@pytest.mark.parametrize(
    ("variant", "line"),
    [
        ({"Size": "XL", "Colour": "Navy", "Price": "18.00"}, "XL, Navy: Price 18.00"),
        ({"Size": "52", "Price": "18.00"}, "Size 52: Price 18.00"),
        ({"Roast": "Dark", "Price": "18.00"}, "Roast: Dark, Price: 18.00"),
    ],
)
def test_a_variant_s_value_loses_its_label_only_if_it_reads_alone(variant, line):
    assert written({"choices": [variant]}) == f"Choices:\n- {line}"


@pytest.mark.parametrize("bullet", ["- ", ""])
def test_its_own_text_as_the_description_gives_the_same_text_again(bullet):
    facts = {
        "Nom": "Nappe",
        "Description": "Lin lavé\nOurlet large",
        "Marque": "Aubrac",
        "variantes": CLOTH["variantes"],
    }
    text = written(facts, "fr")
    assert written(facts | {"Description": text.replace("- ", bullet)}, "fr") == text


def test_a_value_under_a_heading_is_no_repeat():
    facts = {"Name": "Cake", "Topping": "Nuts", "Description": "Base free from:\n- nuts"}
    assert written(facts) == "Cake\nTopping: Nuts\nBase free from:\n- nuts"


@pytest.mark.parametrize(
    "description",
    [
        "Only […]!\nWashed linen",
        "Special offer […]\nWashed linen",
        "Washed linen\nPrice: […]",
        "Pay […] today\nWashed linen",
    ],
)
def test_a_masked_line_goes_whole_and_takes_no_other_with_it(description):
    assert written({"Name": "Cloth", "Description": description}) == "Cloth\nWashed linen"


@pytest.mark.parametrize(
    ("description", "points"),
    [
        ("Features:\n• Light\nNot included:\n• Pegs", ["Light", "Not included: Pegs"]),
        ("<h3>Sold separately</h3><p>pegs, poles</p>", ["Sold separately: pegs, poles"]),
        ("Flat seams\nMade in Portugal\nWeighs 220 g", ["Flat seams", "Made in Portugal", "Weighs 220 g"]),
        ("The lid is oak. It lifts off. The base is steel.", ["The lid is oak. It lifts off.", "The base is steel."]),
    ],
)
def test_each_point_reads_alone(description, points):
    brief = Brief(facts={"Name": "Tern", "Description": description}, fields={"points": {"items": [1, 5]}})
    assert compose(brief, "points").text.splitlines() == points


def test_a_list_meets_its_count_and_its_length_together():
    brief = Brief(facts=DAYPACK, fields={"points": {"items": 3, "characters": [0, 48]}})
    assert compose(brief, "points").text == "Capacity: 28 L\nWeight: 0.9 kg\nPrice: £79 inc VAT"


@pytest.mark.parametrize(
    ("facts", "field", "reason"),
    [
        (DAYPACK, {"items": 9}, "the facts are too few for the list “own”, with 6 of 9 points"),
        ("It is made of steel and it boils the water.", {"language": "fr"}, "the field “own” is in another language"),
    ],
)
def test_a_field_that_cannot_be_written_is_named_in_the_reason(facts, field, reason):
    result = arbitre.write(Brief(facts=facts, language="en", fields={"own": field}), model="builtin")
    assert (result.status, result.reason[: len(reason)]) == ("rejected", reason)


def test_a_field_in_the_facts_language_is_written_in_it_whatever_the_brief_s():
    brief = Brief(facts=CLOTH, language="en", fields={"body_fr": {"language": "fr"}})
    assert compose(brief, "body_fr").text == written(CLOTH, "fr")


@given(FACTS, st.sampled_from(["plain", "markdown", "html"]), st.sampled_from(["points", "meta", "body"]))
def test_any_facts_give_a_field_that_passes_or_a_reason(facts, form, name):
    brief = Brief(facts=facts, format=form, fields={name: {"items": [2, 4]} if name == "points" else {}})
    made = compose(brief, name)
    assert made.obstacle or check({name: made.text}, brief).passed
