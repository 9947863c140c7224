import pytest

from arbitre import Brief
from arbitre.upkeep import outdated, update


def variants(*rows, keys=("Taille", "Couleur", "Prix")):
    return {"variantes": [dict(zip(keys, row, strict=True)) for row in rows]}


TWO = variants(("24 cm", "Écru", "18"), ("28 cm", "Écru", "20"))
FOUR = variants(("S", "Écru", "18"), ("S", "Bleu", "19"), ("M", "Écru", "20"), ("M", "Bleu", "21"))


@pytest.mark.parametrize(
    ("old", "new", "changed", "reworded", "gone"),
    [
        ({"Prix": "24.0", "Nom": "Bol"}, {"Nom": "Bol", "Prix": 24}, (), False, []),
        ({"Garantie": "10 ans en France"}, {"Garantie": "5 ans en France"}, ("Garantie",), False, ["10 ans"]),
        ({"Poids (g)": "520"}, {"Poids (g)": "540"}, ("Poids (g)",), False, ["520 g"]),
        ({"Format": "40 x 60 cm"}, {"Format": "50 x 60 cm"}, ("Format",), False, ["40 x 60 cm"]),
        ({"Prix": "18 € HT"}, {"Prix": "18 € TTC"}, ("Prix",), True, ["18 € HT"]),
        ({"Matière": "lin lavé", "Nom": "Bol"}, {"Nom": "Bol"}, ("Matière",), True, ["lin lavé"]),
        ({"Nom": "Bol"}, {"Nom": "Bol", "Matière": "grès"}, ("Matière",), True, []),
        ({"Tons": ["écru", "bleu"]}, {"Tons": ["bleu", "écru"]}, (), False, []),
        ("Nom : Bol\nPrix : 18 €", "Prix : 20 €\nNom : Bol", ("Prix",), False, ["18 €"]),
        (TWO, variants(("28 cm", "Écru", "22"), ("24 cm", "Écru", "20")),
         ("Prix (24 cm)", "Prix (28 cm)"), False, ["18"]),
        (TWO, variants(("20", "Écru", "28 cm"), ("18", "Écru", "24 cm"), keys=("Prix", "Couleur", "Taille")),
         (), False, []),
        (TWO, {"Couleur": "Écru", **variants(("24 cm", "18"), ("28 cm", "20"), keys=("Taille", "Prix"))},
         (), False, []),
        (TWO, {"Taille": "28 cm", "Couleur": "Écru", "Prix": "20"}, ("variantes",), True, ["24 cm", "18"]),
        (FOUR, {"variantes": [*FOUR["variantes"][:3], {"Taille": "M", "Couleur": "Bleu", "Prix": "23"}]},
         ("Prix (M, Bleu)",), False, ["21"]),
        ({"Texte": "Un bol. Il coûte 18 € et dure."}, {"Texte": "Un bol. Il coûte […] et dure."}, (), False, []),
        ({"Texte": "18 € le bol."}, {"Texte": "[…] le bol."}, (), False, []),
        ({"Texte": "Un bol.\nPrix : 18 €"}, {"Texte": "Un bol.\nPrix : […]"}, (), False, []),
        ({"Texte": "Un bol.\n18 €\nEn grès."}, {"Texte": "Un bol.\n[…]\nEn grès."}, (), False, []),
        ({"Texte": "Un bol.\nIl coûte […]. Vite !"}, {"Texte": "Un bol."}, (), False, []),
        ({"Nom": "Bol", "Texte": "Il coûte […]."}, {"Nom": "Bol"}, (), False, []),
        ({"Texte": "En lin, à […]."}, {"Texte": "En coton, à […]."}, ("Texte",), True, ["En lin, à […]."]),
    ],
)  # fmt: skip
def test_facts_are_compared_value_by_value(old, new, changed, reworded, gone):
    before, after = Brief(old, language="fr"), Brief(new, language="fr")
    result = update("Bonjour à tous.", (), before, after)
    assert (result.changed, result.reworded, outdated(before, after)) == (changed, reworded, gone)
