"""From a sheet to the file to import, and the week after, as a French shop owner does it."""

import threading
from pathlib import Path

import openpyxl
import pytest

from tests.batch import owner
from tests.batch.shop import drafts, mug, one_client, start, stock, until
from tests.provider import Say
from tests.web.browser.routes import hold

expect = pytest.importorskip("playwright.sync_api").expect

FRENCH = {"locale": "fr-FR"}
EXPORT = (Path(__file__).parents[2] / "batch/exports/woocommerce-fr.csv").read_bytes()
PRICES = "Nom,Prix,Fournisseur\nThéière Sterne,34 €,Fonderie Roux\nBol Sancy,18 €,Atelier Blanc\n"


def shop_text(facts):
    (name,), prices = facts["Nom"], facts.get("Tarif promo") or facts["Tarif régulier"]
    return f"{name}, pour votre table." if prices[1:] else f"{name}, pour votre table. Son prix est de {prices[0]} €."


mug_text = owner.model(lambda facts: f"The {facts['name'][0]} costs {facts['price'][0]}.")


def choose(page, content, name="produits.csv", box="[name=sheet]"):
    buffer = content if isinstance(content, bytes) else content.encode()
    page.set_input_files(box, {"name": name, "mimeType": "application/octet-stream", "buffer": buffer})
    if box == "[name=sheet]":
        expect(page.locator("#sheet")).to_contain_text(name)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def launch(page):
    press(page, "Lancer")
    press(page, "Confirmer et lancer")


def expect_rows(page, status, count):
    expect(page.locator(f"#live:not([data-running]) .rows [data-status={status}]")).to_have_count(count)


def imported(page):
    with page.expect_download() as download:
        page.get_by_role("link", name="Télécharger le fichier à importer").click()
    return download.value.suggested_filename, download.value.path().read_bytes()


def mugs(page, rows):
    stock(rows)
    choose(page, Path("shop.csv").read_bytes())


@one_client
def test_a_shop_s_export_comes_back_as_the_file_that_the_command_gives(visit, provider):
    provider.answer = owner.model(lambda facts: "Un bol à 999 €." if "Bol Sancy" in facts["Nom"] else shop_text(facts))
    page = visit("/page/batches", context=FRENCH, model=provider.spec)
    choose(page, EXPORT)
    expect(page.locator("#sheet .badge")).to_have_text("Fichier WooCommerce")
    expect(page.locator(".withheld .term", has_text="_wc_cog_cost")).to_have_count(1)
    page.fill("[name=shared]", "Devise : EUR")
    launch(page)
    expect_rows(page, "accepted", 2)
    expect(page.locator("#state")).to_contain_text("1 fiche n'a pas de texte publiable et garde l'ancien")
    name, content = imported(page)
    expect(page.locator("#shipped")).to_contain_text("2 fiches ont un nouveau texte")
    assert (name, "Son prix est de 139 €." in content.decode(), b"999" in content) == (
        "produits-import.csv",
        True,
        False,
    )
    assert [seen for seen in provider.requests if "61.20" in seen.user] == []

    provider.requests.clear()
    Path("produits.csv").write_bytes(EXPORT)
    Path("brief.yaml").write_text("facts: {Devise: EUR}")
    start(
        "batch", "produits.csv", "--brief", "brief.yaml", "--model", provider.spec, "--export", "import.csv"
    ).communicate()
    assert (Path("import.csv").read_bytes(), provider.requests) == (content, [])


@one_client
def test_a_newer_version_keeps_the_template_and_the_limit_and_shows_only_what_changed(visit, provider):
    provider.answer = owner.model(shop_text)
    page = visit("/page/batches", context=FRENCH, model=provider.spec)
    choose(page, EXPORT)
    page.fill("[name=shared]", "Devise : EUR")
    page.fill("[name=voice]", "Chaleureux")
    press(page, "Lancer")
    page.fill("[name=max_cost]", "2")
    press(page, "Confirmer et lancer")
    expect_rows(page, "accepted", 3)
    live = imported(page)[1].decode()

    provider.requests.clear()
    bowl = next(line for line in EXPORT.decode().splitlines() if line.startswith("35,"))
    added = bowl.replace("35,simple,SAN-35", "36,simple,LUZ-20").replace("Bol Sancy", "Tasse Luzège")
    choose(page, f"{live.replace(',139,159,', ',129,159,')}{added}\n", "semaine-2.csv", "#newer")
    expect(page.locator(".kinds b")).to_have_text(["2", "1", "0", "1", "0"])
    expect(page.locator(".rows .what b")).to_have_text(["Cocotte Morvan", "Tasse Luzège"])
    expect(page.locator("#state")).to_contain_text("De 2 à 8 appels au modèle.")
    expect(page.locator("[name=max_cost]")).to_have_value("2")
    assert provider.requests == []

    press(page, "Confirmer et lancer")
    expect_rows(page, "accepted", 2)
    assert [("Luzège" in seen.user, "Chaleureux" in seen.user) for seen in provider.requests] == [(True, True)] * 2
    assert "Son prix est de 129 €." in imported(page)[1].decode()


def test_a_file_that_follows_a_batch_is_offered_as_its_newer_version(visit):
    page = visit("/page/batches", context=FRENCH)
    choose(page, PRICES)
    press(page, "Lancer")
    expect_rows(page, "accepted", 2)
    home = page.url
    page.goto("/page/batches")
    choose(page, PRICES.replace("34 €", "36 €"), "mars.csv")
    press(page, "Mettre ce lot à jour")
    expect(page.locator(".rows .what b")).to_have_text(["Théière Sterne"])
    assert page.url == f"{home}?change=any"


@one_client
def test_stopping_keeps_the_rows_in_flight_and_resuming_keeps_the_limit(visit, provider):
    released = threading.Event()
    provider.answer = lambda seen: (mug(seen) == 1 or released.wait(60)) and mug_text(seen)
    page = visit("/page/batches", context=FRENCH, model=provider.spec)
    mugs(page, 12)
    press(page, "Lancer")
    page.fill("[name=max_cost]", "3")
    press(page, "Confirmer et lancer")
    until(lambda: len(drafts(provider)) == 9)
    press(page, "Arrêter")
    expect(page.locator("#state")).to_contain_text("Les lignes commencées se terminent")
    released.set()
    expect(page.locator("#state")).to_contain_text("Il reste 3 lignes à traiter")

    again = visit(page.url.partition("/page")[1] + page.url.partition("/page")[2], context=FRENCH, model=provider.spec)
    expect(again.locator("[name=max_cost]")).to_have_value("3")
    press(again, "Reprendre")
    expect_rows(again, "accepted", 12)
    assert (set(drafts(provider).values()), len(provider.requests)) == ({1}, 24)


@one_client
def test_a_model_with_no_known_price_is_limited_in_tokens(visit, provider):
    provider.answer = mug_text
    page = visit("/page/batches", context=FRENCH, model="openai:house-model")
    mugs(page, 3)
    press(page, "Lancer")
    expect(page.locator("#estimate")).to_contain_text("Le tarif de ce modèle n'est pas connu.")
    page.get_by_label("Plafond en jetons").fill("10")
    press(page, "Confirmer et lancer")
    expect(page.locator("#state")).to_contain_text("Le plafond ne suffit pas pour une ligne de plus.")
    assert provider.requests == []
    page.get_by_label("Plafond en jetons").fill("100000")
    press(page, "Reprendre")
    expect_rows(page, "accepted", 3)


@one_client
def test_the_same_sheet_leads_to_the_batch_that_exists(visit, provider):
    provider.answer = mug_text
    page = visit("/page/batches", context=FRENCH, model=provider.spec)
    mugs(page, 2)
    launch(page)
    expect_rows(page, "accepted", 2)
    home = page.url
    page.goto("/page/batches")
    choose(page, Path("shop.csv").read_bytes(), "produits (1).csv")
    expect(page.locator("#sheet")).to_contain_text("Ce fichier a déjà son lot, « produits.csv ».")
    press(page, "Lancer")
    expect(page.locator("#state")).to_contain_text("rien n'a été relancé")
    assert (page.url.partition("?")[0], len(provider.requests)) == (home, 4)


def test_a_workbook_s_tab_is_chosen_and_the_reader_s_notes_are_shown(visit):
    book = openpyxl.Workbook()
    book.active.title = "Thés"
    mugs = book.create_sheet("Tasses")
    for row in (["Nom", "Prix"], ["Sencha", "9 €"]):
        book.active.append(row)
    for row in (["Tarif des tasses"], [], ["Nom", "Prix", "Couleur"], ["Tasse Luzège", "12 €", "bleu"]):
        mugs.append(row)
    book.save("tarif.xlsx")
    page = visit("/page/batches", context=FRENCH)
    choose(page, Path("tarif.xlsx").read_bytes(), "tarif.xlsx")
    page.select_option("[name=tab]", "Tasses")
    expect(page.locator("#sheet")).to_contain_text("L'en-tête est à la ligne 3")
    press(page, "Lancer")
    expect(page.locator(".rows .what b")).to_have_text(["Tasse Luzège"])


@one_client
def test_ticks_and_boxes_outlive_the_file_a_reload_and_a_change_of_language(visit, provider):
    page = visit("/page/batches", context=FRENCH, model=provider.spec)
    choose(page, PRICES)
    page.check("[name=hide][value=Prix]")
    page.fill("[name=task]", "Fiche pour le marché de Noël")
    choose(page, PRICES + "Tasse Luzège,12 €,Atelier Blanc\n", "complet.csv")
    expect(page.locator("[name=hide][value=Prix]")).to_be_checked()
    page.reload()
    expect(page.get_by_text("Vos choix sont conservés.")).to_be_visible()
    page.get_by_role("link", name="EN", exact=True).click()
    expect(page.get_by_text("Your choices are kept.")).to_be_visible()
    choose(page, PRICES)
    expect(page.locator("[name=task]")).to_have_value("Fiche pour le marché de Noël")
    press(page, "Start")
    expect(page.locator("#estimate")).to_contain_text("The model will see: Nom.")


@one_client
def test_a_saved_template_serves_for_another_sheet(visit, provider):
    provider.answer = owner.model(lambda facts: f"Voici votre {facts['Nom'][0]}, pour la table.")
    page = visit("/page/batches", context=FRENCH, model=provider.spec)
    choose(page, PRICES)
    page.check("[name=hide][value=Prix]")
    page.fill("[name=voice]", "Chaleureux")
    page.get_by_text("Enregistrer ces choix comme brief type").click()
    page.get_by_label("Nom du brief type").fill("Noël")
    page.keyboard.press("Enter")
    expect(page.locator("#kept")).to_have_text("Le brief type « Noël » est enregistré.")

    later = visit("/page/batches", context=FRENCH, model=provider.spec)
    choose(later, "Nom,Prix\nTasse Luzège,12 €\n")
    later.select_option("[name=saved]", "Noël")
    expect(later.locator("[data-use=template]")).to_contain_text("Prix")
    launch(later)
    expect_rows(later, "accepted", 1)
    assert [("Chaleureux" in seen.user, "12 €" in seen.user) for seen in provider.requests] == [(True, False)] * 2


def test_a_batch_is_renamed_found_and_deleted_only_once_that_is_confirmed(visit):
    page = visit("/page/batches", context=FRENCH)
    for sheet, name in ((PRICES, "produits.csv"), ("Nom,Prix\nSencha,9 €\nMatcha,21 €\n", "vrac.csv")):
        page.goto("/page/batches")
        choose(page, sheet, name)
        press(page, "Lancer")
        expect_rows(page, "accepted", 2)
    page.get_by_label("Chercher dans les lignes").fill("matcha")
    page.keyboard.press("Enter")
    expect(page.locator(".rows .what b")).to_have_text(["Matcha"])
    page.get_by_role("link", name="Renommer ou supprimer").click()
    page.get_by_label("Nom du lot").fill("Thés <d'été>")
    press(page, "Renommer")
    expect(page.locator("h1")).to_have_text("Thés <d'été>")
    page.goto("/page/batches")
    page.get_by_label("Chercher un lot").fill("ete")
    page.keyboard.press("Enter")
    expect(page.locator(".rows .what b")).to_have_text(["Thés <d'été>"])
    page.locator(".rows a").click()
    page.get_by_role("link", name="Renommer ou supprimer").click()
    expect(page.locator("main")).to_contain_text("2 textes, qu'il faudrait refaire")
    press(page, "Supprimer ce lot")
    expect(page.locator("[type=checkbox]:invalid")).to_be_focused()
    page.keyboard.press("Space")
    press(page, "Supprimer ce lot")
    expect(page.locator(".rows .what b")).to_have_text(["produits.csv"])


@one_client
def test_texts_that_are_alike_are_shown(visit, provider):
    same = "Meet the mug that you will reach for on every cold morning, at home and at work, whatever you drink"
    provider.answer = owner.model(lambda facts: f"{same}: {facts['name'][0]}.")
    page = visit("/page/batches", context=FRENCH, model=provider.spec)
    mugs(page, 20)
    launch(page)
    expect_rows(page, "accepted", 20)
    page.get_by_role("link", name="Textes semblables").click()
    expect(page.locator("main")).to_contain_text("20 textes commencent par « Meet the mug")
    expect(page.locator("main")).to_contain_text("20 textes presque identiques")


@one_client
def test_a_brief_that_cannot_be_met_and_a_model_s_failure_are_told_in_french(visit, provider):
    provider.answer = lambda seen: Say(status=400)
    page = visit("/page/batches", context=FRENCH, model=provider.spec)
    choose(page, PRICES)
    page.fill("[name=must_include]", "promo")
    page.fill("[name=must_avoid]", "promo")
    press(page, "Lancer")
    expect(page.locator("#problem")).to_contain_text("« promo » est une mention obligatoire, et « promo » un terme")
    page.fill("[name=must_avoid]", "")
    launch(page)
    expect_rows(page, "failed", 2)
    for place in ("#state", "#row-2"):
        expect(page.locator(place)).to_contain_text("Demandez à la personne qui gère ce serveur")


def test_a_wrong_newer_version_is_told_in_french_and_changes_nothing(visit):
    page = visit("/page/batches", context=FRENCH)
    choose(page, "Nom,Prix,Poids,Texte\nBol,18 €,300 g,Un bol à 18 €.\n")
    page.select_option("[name=check]", "Texte")
    press(page, "Lancer")
    expect_rows(page, "accepted", 1)
    for content, said in {
        "%PDF-1.7": "c'est un PDF",
        "Client,Ville\nAda,Lyon\n": "n'a pas les colonnes de ce lot",
        "Nom,Prix,Poids\nBol,19 €,300 g\n": "Textes à vérifier : le tableau n'a pas de colonne « Texte ».",
    }.items():
        choose(page, content, "autre.csv", "#newer")
        expect(page.locator("#problem")).to_contain_text(said)
    script = hold(page, "**/batch.js", lambda: page.reload(wait_until="commit"))
    expect(page.locator("#row-2")).to_contain_text("Un bol à 18 €.")

    # A file that is chosen before the script arrives is not lost.
    choose(page, "%PDF-1.7", "autre.csv", "#newer")
    script.continue_()
    expect(page.locator("#problem")).to_contain_text("c'est un PDF")


CHECKED = "Réf,Nom,Prix,Texte\n"
BOWL, DISH = "A1,Bol,18 €,Un bol à 18 €.\n", "B2,Plat,34 €,Un plat à 34 €.\n"


def checked(visit):
    page = visit("/page/batches", context=FRENCH)
    choose(page, CHECKED + BOWL + DISH)
    page.select_option("[name=check]", "Texte")
    press(page, "Lancer")
    expect_rows(page, "accepted", 2)
    return page


def take_newer(page, content):
    choose(page, content, "suite.csv", "#newer")
    page.wait_for_url("**change=any")
    expect(page.locator("#live:not([data-running])")).to_be_visible()
    page.goto(page.url.partition("?")[0])


def test_an_edit_follows_its_item_when_a_newer_version_moves_or_drops_the_row(visit):
    page = checked(visit)
    other = page.context.new_page()
    other.goto(f"{page.url}/rows/2")
    take_newer(page, CHECKED + DISH + BOWL)
    other.fill(".editor textarea", "Mon bol, à 18 €.")
    expect(other.locator("#saving")).to_have_text("Vérifié et enregistré")
    page.reload()
    expect(page.locator(".rows .excerpt")).to_have_text(["Un plat à 34 €.", "Mon bol, à 18 €."])

    take_newer(page, CHECKED + DISH)
    other.fill(".editor textarea", "Mon beau bol.")
    expect(other.locator("#problem")).to_contain_text("n'est pas dans la nouvelle version")
    expect(other.locator(".editor textarea")).to_have_value("Mon beau bol.")
    page.reload()
    expect(page.locator(".rows .excerpt")).to_have_text(["Un plat à 34 €."])


def test_a_newer_version_s_new_columns_are_shown_first_and_may_be_hidden(visit):
    page = checked(visit)
    home = page.url
    choose(page, "Réf,Nom,Prix,Texte,Mémo,Poids\nA1,Bol,18 €,Un bol à 18 €.,Fâché,300 g\n", "2.csv", "#newer")
    expect(page.locator("#columns label")).to_have_text(["Mémo", "Poids"])
    page.get_by_label("Mémo").check()
    press(page, "Prendre cette version")
    expect(page.locator(".kinds")).to_be_visible()
    page.goto(f"{home}/rows/2")
    expect(page.locator(".brief")).to_contain_text("300 g")
    expect(page.locator(".brief")).not_to_contain_text("Fâché")

    page.goto(home)
    take_newer(page, CHECKED + BOWL + DISH)
    expect_rows(page, "accepted", 2)


def test_progress_goes_on_once_the_server_answers_again(visit, provider):
    gate = threading.Event()
    provider.answer = lambda seen: gate.wait(30) and mug_text(seen)
    page = visit("/page/batches", context=FRENCH, model=provider.spec)
    mugs(page, 1)
    launch(page)
    until(lambda: provider.requests)
    expect(page.locator("#live[data-running]")).to_be_visible()
    page.route("**/batches/*", lambda route: route.abort())
    expect(page.locator("#problem")).to_be_visible()
    gate.set()
    page.unroute("**/batches/*")
    expect_rows(page, "accepted", 1)
    expect(page.locator("#problem")).to_be_hidden()
