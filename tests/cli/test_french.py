"""The command speaks French under a French locale, or once its work is known to be French."""

from pathlib import Path

import pytest

from tests.provider import Say

FACTS = "facts: La théière en fonte coûte 34 € et se vend avec un filtre.\n"


@pytest.mark.parametrize(
    ("locale", "is_french"),
    [
        ({"LANG": "fr_FR.UTF-8"}, True),
        ({"LANG": "en_GB.UTF-8", "LC_MESSAGES": "fr_CA"}, True),
        ({"LANG": "fr_FR.UTF-8", "LC_MESSAGES": "fr_FR", "LC_ALL": "C"}, False),
        ({"LANG": "fr", "LC_ALL": ""}, True),
        ({"LANG": "frr_DE"}, False),
        ({"LANG": "fr_FR.UTF-8", "ARBITRE_LANGUAGE": "en"}, False),
        ({"LANG": "en_GB.UTF-8", "ARBITRE_LANGUAGE": "fr"}, True),
    ],
)
def test_a_missing_file_is_told_in_the_locale_s_language(cli, monkeypatch, locale, is_french):
    for name, value in locale.items():
        monkeypatch.setenv(name, value)
    assert cli("write", "offre.yaml").err == (
        "arbitre : offre.yaml : fichier introuvable. Vérifiez son nom et le dossier courant.\n"
        if is_french
        else "arbitre: offre.yaml: no such file. Check the name and the current folder.\n"
    )


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("must_include: [promo]\nmust_avoid: [promo]", "must_include exige « promo », et must_avoid interdit"),
        ("word: [5, 9]", "offre.yaml : clé inconnue : « word ». Vouliez-vous dire « words » ?"),
        ("words: [5", "YAML invalide"),
        ("extends: shopify\npass_mark: 9", "pass_mark : il faut un nombre entier de 1 à 5, et non 9."),
        ("language: en\nword: [5, 9]", "offre.yaml: unknown key 'word'. Did you mean 'words'?"),
    ],
)
def test_a_wrong_brief_is_told_in_its_own_language(cli, more, said):
    Path("offre.yaml").write_text(FACTS + more, "utf-8")
    ran = cli("write", "offre.yaml")
    assert (ran.status, said in ran.err) == (2, True)


def test_a_french_sheet_s_notes_and_faults_are_in_french(cli):
    Path("lot.csv").write_text("Tarifs de la rentrée\n\nnom;prix\nThéière en fonte;34 €\nBol à thé;#N/A\n", "utf-8")
    assert cli("batch", "lot.csv", "-o", "out.csv").err.splitlines() == [
        "arbitre : lot.csv : 1 ligne sur 2 ne donne pas de brief. Rien n'a été lancé.",
        "  ligne 5 : prix : contient l'erreur #N/A. Corrigez ou videz la cellule.",
        "Corrigez le tableau, ou lancez les autres lignes avec --skip-invalid.",
    ]
    notes = cli("batch", "lot.csv", "-o", "out.csv", "--skip-invalid").err
    assert "lot.csv : l'en-tête est à la ligne 3 ; ce qui le précède est laissé de côté" in notes


def test_a_model_s_failure_is_told_in_french_and_replays_in_english(cli, provider):
    Path("offre.yaml").write_text(FACTS, "utf-8")
    provider.says(Say(status=401))
    ran = cli("write", "offre.yaml", "--model", provider.spec)
    assert (ran.status, f"{provider.spec}, comme rédacteur : la clé a été refusée (HTTP 401" in ran.err) == (3, True)
    assert (cli("replay").status, cli("audit").status) == (0, 0)


def test_the_summary_follows_the_locale_and_the_findings_the_brief(cli, monkeypatch):
    monkeypatch.setenv("LANG", "fr_FR.UTF-8")
    Path("offer.yaml").write_text("facts: The teapot costs £34.", "utf-8")
    Path("offer.txt").write_text("The teapot costs £43.", "utf-8")
    finding, *_, summary = cli("check", "offer.txt", "--brief", "offer.yaml").out.splitlines()
    assert ("the brief" in finding, "1 erreur" in summary) == (True, True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("writ", "La commande « writ » n'existe pas. Vouliez-vous dire « write » ?"),
        ("doctor --jsno", "L'option « --jsno » n'existe pas. Vouliez-vous dire « --json » ?"),
        ("check a.txt", "Il manque --brief."),
        ("write a --max-rounds 0", "La valeur de --max-rounds ne convient pas. Donnez un nombre entier, au moins 1."),
        ("write a --judge x", "La valeur de --judge ne convient pas. Valeurs possibles : arbiter, critic."),
        ("write a --model", "L'option « --model » n'a pas sa valeur, ou n'en prend pas."),
    ],
)
def test_a_wrong_command_line_is_told_in_french(cli, monkeypatch, arguments, said):
    monkeypatch.setenv("LANG", "fr_FR.UTF-8")
    ran = cli(*arguments.split())
    assert (ran.status, ran.err.splitlines()[0]) == (2, f"Erreur : {said}")
