"""A provider's own catalogue, with no model."""

import datetime
from pathlib import Path

import pytest

import arbitre
from tests.offer import EXAMPLES

FRENCH = arbitre.Catalogue.load(EXAMPLES / "assistant/courses.csv")
FAQ = EXAMPLES / "assistant/faq.md"
ENGLISH = """Ref,Course,Level,Days,Next start,Venue,Fee ex VAT,Funding,Seats left,Trainer fee
MATH 1554,Linear Algebra,Advanced,4,11-Mar-31,Leeds,£700,Levy,3,£300
CS3220,Processor Design,Beginner,1,02-Apr-31,Online,£380,None,9,£150
CS3220,Processor Design,Beginner,1,06-May-31,Milton Keynes,£420,None,5,£150
HS-1,First Aid,Beginner,2,20-May-31,Leeds,£190,"Levy, Bursary",1,£80
"""
DATED = """Title,Start,Theme
Welding,03/01/2031,Trades
Plumbing,08/01/2031,Trades
Networks,15/05/2031,IT
Roofing,20/02/2032,Trades
Tiling,20/11/2030,Trades
"""
FLAGGED = """Title,Remote,Certification,Venue,Length,Price
Welding,no,yes,Lyon Part-Dieu,90 min,500 CHF
Plumbing,yes,no,Paris,2 h,600 CHF
"""


@pytest.fixture(autouse=True)
def _today(monkeypatch):
    class Day(datetime.date):
        @classmethod
        def today(cls):
            return datetime.date(2031, 1, 2)

    monkeypatch.setattr("arbitre.assistant.api.date", Day)
    monkeypatch.setattr("arbitre.tools.courses.date", Day)


def talk(questions, catalogue=FRENCH, **options):
    if isinstance(catalogue, str):
        Path("courses.csv").write_text(catalogue, "utf-8")
        catalogue = "courses.csv"
    answer = None
    for question in questions.split(" >> "):
        answer = arbitre.ask(question, catalogue=catalogue, after=answer, trace="trace.jsonl", **options)
    assert arbitre.audit("trace.jsonl").problems == ()
    return answer


def shown(answer, key):
    """Return that cell of each row that the text lists."""
    return [line.split(key)[1].split(",")[0].strip(" :)") for line in answer.text.splitlines() if line.startswith("- ")]


@pytest.mark.parametrize(
    ("question", "codes"),
    [
        ("Une formation tableur à Rennes en mars ?", "BU-10"),
        ("qu'avez-vous en avril ?", "MA-10 MA-20"),
        ("des formations en avril ou mai", "MA-10 MA-20 MA-30"),
        ("vos formations avant le 11 mars", "BU-10 BU-20"),
        ("quelque chose ce mois-ci ?", "BU-10"),
        ("formations à distance éligibles au CPF", "MA-20"),
        ("formations en management pas à distance", "MA-10 MA-30"),
        ("formations non éligibles au cpf", "BU-20 MA-10 MA-30"),
        ("à moins de 560 €", "SE-10"),
        ("entre 560 et 640 €", "BU-10 BU-10 MA-10"),
        ("une formation d'une journée", "MA-10"),
        ("la moins chère", "SE-10"),
        ("la formation la plus chère en management", "MA-20"),
        ("la plus longue ?", "MA-30"),
        ("les 2 formations les moins chères", "SE-10 MA-10"),
        ("prochaine session à Rennes", "BU-10"),
        ("ma 20", "MA-20"),
        ("BU-20 et SE-10", "BU-20 SE-10"),
        ("BU-20 >> quelle est la prochaine session ?", "BU-20"),
        ("vos formations à Nantes >> seulement celles éligibles au CPF", "BU-10 SE-10"),
        ("vos formations à Nantes >> et à distance ?", "BU-20 MA-20"),
        ("vos formations à Nantes >> laquelle est la moins chère ?", "SE-10"),
        ("vos formations à Nantes >> Quelles formations en mai ?", "MA-30"),
    ],
)
def test_each_condition_is_applied(question, codes):
    answer = talk(question)
    assert (answer.status, shown(answer, "Réf")) == ("answered", codes.split())


@pytest.mark.parametrize(
    ("question", "venues"),
    [
        ("anything under £400?", ["Online", "Leeds"]),
        ("beginner courses in may", ["Milton Keynes", "Leeds"]),
        ("any in-person courses longer than 1 day?", ["Leeds", "Leeds"]),
        ("bursary funded courses", ["Leeds"]),
        ("courses in milton keynes", ["Milton Keynes"]),
        ("courses with at least 6 seats left", ["Online"]),
        ("courses with no funding", ["Online", "Milton Keynes"]),
        ("when's the next Processor Design?", ["Online"]),
        ("I'm after a 2 day course", ["Leeds"]),
        ("anything starting on 6 May? Thanks in advance", ["Milton Keynes"]),
        ("cs 3220", ["Online", "Milton Keynes"]),
        ("tell me about math1554", ["Leeds"]),
    ],
)
def test_in_english_too(question, venues):
    answer = talk(question, ENGLISH)
    assert (answer.status, shown(answer, "Venue")) == ("answered", venues)


@pytest.mark.parametrize(
    ("catalogue", "question", "titles"),
    [
        (DATED, "courses this week", "Welding"),
        (DATED, "courses next week", "Plumbing"),
        (DATED, "courses this year", "Welding Plumbing Networks"),
        (DATED, "courses next year", "Roofing"),
        (DATED, "courses from May onwards", "Networks Roofing"),
        (DATED, "courses in May or later", "Networks Roofing"),
        (DATED, "courses before May", "Welding Plumbing"),
        (DATED, "courses after May", "Roofing"),
        (DATED, "courses by 8 January", "Welding Plumbing"),
        (DATED, "the next 2 courses", "Welding Plumbing"),
        (DATED, "upcoming courses", "Welding Plumbing Networks Roofing"),
        (DATED, "May I see your courses?", "Welding Plumbing Networks Roofing Tiling"),
        (DATED, "any IT courses?", "Networks"),
        (FLAGGED, "in person courses", "Welding"),
        (FLAGGED, "courses in Lyon", "Welding"),
        (FLAGGED, "formations certifiantes", "Welding"),
    ],
    ids=lambda value: value[:30],
)
def test_a_period_a_theme_or_a_flag_chooses_the_courses(catalogue, question, titles):
    answer = talk(question, catalogue)
    listed = [line.split()[1] for line in answer.text.splitlines() if line.startswith("- ")]
    assert (answer.status, listed) == ("answered", titles.split())


def test_a_total_may_be_of_minutes_and_hours_or_in_a_currency_with_no_sign():
    assert talk("how many hours are Welding and Plumbing in total?", FLAGGED).text.endswith("(90 / 60) + 2 = 3.5")
    assert "That comes to 1,000 CHF." in talk("Welding for 2 people, how much?", FLAGGED).text


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("Combien de formations ?", "Le catalogue compte 6 formations, en 7 sessions."),
        ("Gestes de secours est-elle éligible au CPF ?", "Gestes de secours — CPF : oui"),
        ("Combien coûte Animer à distance ?", "Animer à distance — Prix HT : 560 €"),
        ("Combien de temps dure BU20 ?", "Tableur et macros — Durée : 3 jours"),
        ("Combien coûte la formation tableur ? >> combien coûte macros ?", "Tableur et macros — Prix HT : 1 180 €"),
        ("BU-20 >> c'est quand ? >> et à distance ?", "Tableur et macros — Session : 10/03/2031"),
        ("Combien ça coûte ? >> BU-20", "Tableur et macros — Prix HT : 1 180 €"),
        ("Avez-vous XY-99 ?", "Le catalogue ne contient aucun cours sur « XY-99 »."),
        ("je veux apprendre à lire et écrire", "Le catalogue ne contient aucun cours sur « lire et écrire »."),
        ("I write reports, any course?", "There is no course on “write reports” in the catalogue."),
        ("Une formation à Brest ?", "Le catalogue ne mentionne pas « Brest ». Ses lieux sont : Nantes, Rennes."),
        ("la moins chère >> c'est quand ?", "Gestes de secours — Session : 24/03/2031"),
        ("BU-20 >> est-elle à distance ?", "Tableur et macros — Modalité : À distance"),
        (
            "Une formation tableur à Brest ?",
            "Le catalogue ne mentionne pas « Brest ». Ses lieux sont : Nantes, Rennes.",
        ),
        (
            "Une formation tableur en mai ?",
            "Aucun cours ne correspond à « tableur » ; Session ≥ 1 mai 2031, ≤ 31 mai 2031.",
        ),
    ],
)
def test_the_answer_is_what_was_asked(question, text):
    answer = talk(question)
    assert (answer.status, answer.text) == ("answered", text)


@pytest.mark.parametrize(
    ("question", "ending"),
    [
        ("Gestes de secours pour moi et deux collègues ?", "Cela fait 810 € HT.\n270 × 3 = 810"),
        ("Je voudrais suivre Gestes de secours avec deux collègues, quel total ?", "270 × 3 = 810"),
        ("Gestes de secours pour ma collègue et moi", "270 × 2 = 540"),
        ("Nous avons huit caristes pour Gestes de secours, quel prix ?", "270 × 8 = 2160"),
        ("Gestes de secours pour 2, avec une TVA de 10 %", "Cela fait 594 € TTC.\n270 × 2 + 10 % = 594"),
        ("Combien coûte la formation tableur pour 2 personnes ? >> macros", "1180 × 2 = 2360"),
        ("Combien coûte la formation tableur pour 2 personnes ? >> celle de Rennes", "640 × 2 = 1280"),
        ("Quel prix pour mon équipe, pour BU-20 ? >> 4", "1180 × 4 = 4720"),
        ("Combien coûte BU-20 ? >> et pour trois personnes ? >> et avec 10 % de remise ?", "1180 × 3 - 10 % = 3186"),
        ("BU-20 pour 2 personnes >> et SE-10 ?", "270 × 2 = 540"),
        ("BU-20 pour 2 personnes et 3 managers, combien ? >> 5", "1180 × 5 = 5900"),
        ("prix HT et TTC de SE-10, avec une TVA de 10 %", "Cela fait 297 € TTC.\n270 + 10 % = 297"),
        ("BU-20 pour 2 personnes avec 10 % de remise >> et avec 20 % de remise ?", "1180 × 2 - 20 % = 1888"),
        ("BU-20 pour moi et mes collègues, combien ? >> 4", "1180 × 4 = 4720"),
        (
            "Prix de BU-20 pour deux personnes >> et en TTC ?",
            "Hypothèse : une TVA de 20 %. La formation en est souvent exonérée.\nCela fait 2\u202f832 € TTC.\n"
            "1180 × 2 + 20 % = 2832",
        ),
        ("BU-20 pour 3 personnes avec 100 € de remise par personne", "(1180 - 100) × 3 = 3240"),
        ("BU-20 pour 3 personnes avec 100 € de remise", "1180 × 3 - 100 = 3440"),
        ("200 € + TVA", "Hypothèse : une TVA de 20 %. La formation en est souvent exonérée.\n200 + 20 % = 240"),
    ],
)
def test_a_total_has_its_currency_its_basis_and_its_assumptions(question, ending):
    answer = talk(question)
    assert (answer.status, answer.text[-len(ending) :]) == ("answered", ending)
    assert ("Hypothèse" in answer.text) == ("Hypothèse" in ending)


@pytest.mark.parametrize(("rate", "ending"), [("exonérée", "500 + 0 % = 500"), ("5,5 %", "500 + 5,5 % = 527,5")])
def test_the_catalogue_s_own_vat_is_used(rate, ending):
    answer = talk("prix TTC de la formation Soudure", f"Intitulé;Prix HT;TVA\nSoudure;500 €;{rate}\n")
    assert (answer.text.endswith(ending), "Hypothèse" in answer.text) == (True, False)


def test_a_delay_is_no_length_and_two_sides_of_the_tax_are_not_added():
    assert talk("courses in the next 2 days", ENGLISH).status == "asked"
    mixed = "Titre;Prix\nSoudure;900 € TTC\nPlomberie;600 € HT\n"
    assert talk("prix de Soudure et Plomberie en tout", mixed).status == "asked"


def test_a_missing_rate_is_asked_for():
    assert talk("First Aid for 2 people including VAT", ENGLISH).text.endswith("Which rate applies?")
    answer = talk("First Aid for 2 people including VAT >> 20", ENGLISH)
    assert answer.text.endswith("That comes to £456 including VAT.\n190 × 2 + 20% = 456")


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Combien coûte la formation tableur pour moi et deux collègues ?", "De laquelle"),
        ("Est-elle éligible au CPF ?", "De quelle formation"),
        ("Combien coûte BU-20 pour mon équipe ?", "combien de personnes"),
        ("BU-20 pour 3 personnes avec ma remise, combien ?", "pas suivi le calcul"),
        ("Une formation tableur le samedi ?", "« samedi »"),
        ("Une formation tableur de 14 heures ?", "« 14 heures »"),
        ("des formations à moins de 900 € TTC", "« moins de 900 € TTC »"),
        ("des formations à moins de 900 $", "« moins de 900 $ »"),
        ("J'ai un budget de 1000 € pour 3 personnes, quelles formations ?", "« 3 personnes »"),
        ("Je suis à Nantes, je cherche une formation à distance", "« Nantes »"),
        ("Je veux annuler ma formation tableur", "« annuler »"),
        ("2 personnes en macros et 3 en secours, total ?", "?"),
        ("Combien de places reste-t-il en secours ?", "« places »"),
        ("formations pas à Nantes", "« pas à Nantes »"),
        ("des formations en janvier ou mai", "« mai »"),
        ("BU-20 pour 2 personnes avec 100 € chacun, combien ?", "pas suivi le calcul"),
        ("Qui enseigne la formation macros ?", "enseigne"),
        ("Le site de Nantes est-il accessible en fauteuil ?", "fauteuil"),
        ("Combien de formations avec parking ?", "« parking »"),
        ("Quel est le prix d'achat de BU-20 ?", "achat"),
        ("Le déjeuner est-il compris dans Gestes de secours ?", "« déjeuner »"),
    ],
)
def test_what_is_not_understood_is_asked_about(question, said):
    answer = talk(question)
    assert (answer.status, said in answer.text.splitlines()[-1]) == ("asked", True), answer.text
    assert {call.tool for call in answer.calls} <= {"find_course"}
    assert "520 €" not in Path("trace.jsonl").read_text("utf-8")


@pytest.mark.parametrize(
    ("catalogue", "total"),
    [
        ("Prix d'achat;Prix de vente\nDocker;300 €;900 €", "900 × 3 = 2700"),
        ("Ancien prix;Prix\nDocker;1200 €;900 €", "900 × 3 = 2700"),
        ("Tarif intra;Tarif inter\nDocker;4000 €;900 €", "900 × 3 = 2700"),
        ("Ancien prix;Prix\nDocker;1200 €;", None),
        ("Prix\nDocker;#DIV/0!", None),
        ("Prix groupe\nDocker;4000 €", None),
        ("Prix\nDocker;à partir de 900 €", None),
        ("Prix\nDocker;900 € au lieu de 1200 €", None),
        ("Tarif 2030;Tarif 2031\nDocker;850 €;900 €", None),
        ("Prix\nDocker;900 €\nDocker;950 €", None),
    ],
)
def test_a_price_that_is_old_private_unclear_or_broken_is_not_used(catalogue, total):
    answer = talk("Combien coûte Docker pour 3 personnes ?", f"Intitulé;{catalogue}\n")
    assert (answer.status == "answered", answer.text.splitlines()[-1] if "×" in answer.text else None) == (
        bool(total),
        total,
    )


def test_the_answer_says_how_many_it_leaves_out():
    many = (
        "Titre,Prix\n" + "".join(f"Soudure {number},{100 + number}\n" for number in range(30)) + "Soudure +,sur devis\n"
    )
    assert talk("une formation en soudure", many).text.endswith("Ce sont 5 résultats sur 31.")
    ending = "Ce sont 10 résultats sur 20.\n1 autre n'a pas de valeur comparable."
    assert talk("formations à moins de 120 €", many).text.endswith(ending)


def test_a_session_that_has_passed_is_not_the_next():
    dated = "Titre;Date\nSoudure;05/12/2030\nSoudure;20/02/2031\nPlomberie;10/11/2030\n"
    assert shown(talk("Quand est la prochaine session de Soudure ?", dated), "Date") == ["20/02/2031"]
    assert "Celle-ci est passée" in talk("Quand est la prochaine session de Plomberie ?", dated).text


def test_the_sample_announces_itself(cli):
    assert arbitre.ask("Un cours sur Git ?").text.startswith("Aucun catalogue n'a été fourni")
    assert "invented sample" in cli("call", "find_course", '{"topic": "Git"}').err
    assert "catalogue" not in arbitre.ask("2 + 2").text + talk("ma 20").text


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("Quelle est votre adresse ?", "quai des Exemples"),
        ("Annuler mon inscription, c'est possible ?", "15 jours"),
        ("Quels financements ?", "OPCO"),
        ("Gestes de secours est-elle éligible au CPF ?", "CPF : oui"),
        ("Qui a gagné le match ?", "Ici Formatio. Je ne peux pas"),
    ],
)
def test_common_questions_are_read_through_their_own_tool(question, said):
    assert said in talk(question, faq=FAQ, name="Formatio").text


def test_a_conversation_replays_with_no_catalogue(cli):
    answer = talk("anything in Leeds? >> which is cheapest? >> and for 3 people?", ENGLISH)
    Path("courses.csv").unlink()
    assert (answer.text.endswith("190 × 3 = 570"), cli("replay", "--trace", "trace.jsonl").status) == (True, 0)


def test_a_question_back_exits_with_0(cli):
    ran = cli("ask", "Combien coûte la formation tableur ?", "--catalogue", FRENCH.path)
    assert (ran.status, ran.out.endswith("De laquelle parlez-vous ?\n")) == (0, True)


@pytest.mark.parametrize(
    ("catalogue", "question", "said", "unsaid"),
    [
        ("Prix\nSoudure;990 € net de taxe", "prix TTC de Soudure pour 2", "1\u202f980 €, sans TVA", "20 %"),
        ("Prix;Prix adhérent\nSoudure;600 €;520 €", "prix de Soudure pour 3 adhérents", "520 × 3", "600 ×"),
        ("Date;Statut\nSoudure;20/01/2031;Annulée\nSoudure;20/03/2031;Ouverte", "prochaine soudure", "20/03", "20/01"),
        ("Financement\nSoudure;CPF\nPlomberie;non éligible CPF", "formations CPF", "Soudure", "Plomberie"),
        ("Financement\nSoudure;oui\nPlomberie;non", "formations financées", "Soudure", "Plomberie"),
        ("CPF\nSoudure;x\nPlomberie;", "formations non éligibles CPF", "Plomberie", "Soudure"),
        ("Places\nSoudure;3\nPlomberie;0", "formations avec des places", "Soudure", "Plomberie"),
        ("Prix\nSoudure;Gratuit\nPlomberie;90 €", "formations gratuites", "Soudure", "Plomberie"),
        ("Start\nWelding;04/03/2031\nPlumbing;03/24/2031", "anything on 04/03/2031?", "Welding", "Plumbing"),
        ("Prix;Remise max;Coût formateur\nSoudure;900 €;17 %;310 €", "une formation soudure", "900 €", "310"),
    ],
)
def test_a_catalogue_is_read_as_its_owner_means_it(catalogue, question, said, unsaid):
    answer = talk(question, f"Titre;{catalogue}\n")
    assert (answer.status, said in answer.text, unsaid in answer.text) == ("answered", True, False), answer.text


def test_a_common_question_that_is_only_near_is_not_given_as_the_answer():
    assert talk("Comment faire mon inscription ?", faq=FAQ).status == "asked"
