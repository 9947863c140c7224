import json
from pathlib import Path

import pytest
import xlsxwriter

from arbitre import ArbitreError, Catalogue
from arbitre.tools.builtin import equip
from arbitre.tools.catalogue import sample_catalogue

TABLE = [["Réf", "Intitulé", "Tarif"], ["007", "Poterie d'été", "90"], ["008", "Émaux; cuisson", "120"]]


def titles(topic):
    return [row["titre"] for row in sample_catalogue().find(topic)]


def loaded(text, **options):
    Path("courses.csv").write_text(text, encoding="utf-8")
    return Catalogue.load("courses.csv", **options)


def test_rag_finds_its_two_courses_and_no_word_that_merely_holds_it():
    assert titles("RAG") == ["RAG local", "Recherche sémantique"]


@pytest.mark.parametrize(
    ("topic", "first"),
    [
        ("RECHERCHE SEMANTIQUE", "Recherche sémantique"),
        ("recherche se\u0301mantique", "Recherche sémantique"),
        ("sondage", "Sondages et tirage d'échantillons"),
        ("recrutements", "Recruter sans discriminer"),
        ("kubernets", "Kubernetes en production"),
        ("exel débutant", "Excel : prise en main"),
        ("acounting", "Comptabilité générale"),
        ("first aid", "Premiers secours au travail"),
        ("advanced Python", "Python avancé"),
        ("Java", "Java : programmation objet"),
        ("c++", "C++ embarqué"),
        ("dev-205", "Git au quotidien"),
        ('titre:"Git" AND (*', "Git au quotidien"),
    ],
)
def test_the_best_course_comes_first(topic, first):
    assert titles(topic)[0] == first


@pytest.mark.parametrize(
    "topic",
    ["ouvrage", "rage", "soudure", "gestion des déchets", "langue des signes", "conduite", "1290", "de la", "", "?!"],
)
def test_nothing_is_found_when_nothing_fits(topic):
    assert titles(topic) == []


def test_a_subject_that_is_absent_is_not_made_up_for_by_the_word_beside_it():
    assert loaded("titre\nCharpentier de marine\n").find("plongée sous-marine") == []


def test_a_topic_that_one_course_covers_whole_finds_no_other():
    assert titles("Python pandas") == ["Analyse de données avec pandas"]


def test_a_catalogue_in_english_is_stemmed_in_english():
    catalogue = loaded("name,about\nWelding,Learn how to join the metals\nPainted glass,An art for the patient\n")
    assert [row["name"] for topic in ("welded", "painting", "soudure") for row in catalogue.find(topic)] == [
        "Welding",
        "Painted glass",
        "Welding",
    ]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (
            "catalog_title,id,course_title\nSpring list,1,Cost Accounting\nSpring list,2,Organic Chemistry\n",
            "course_title",
        ),
        ("libellé type;libellé formation\nmaster;Droit public\nmaster;Chimie verte\n", "libellé formation"),
        ("nom formateur,nom\nAda Byron,Calcul\nAlan Turing,Logique\n", "nom"),
        (f"a,b,c\nX-1,Poterie,{'Un long texte. ' * 9}\nX-2,Émaux,{'Un autre texte. ' * 9}\n", "b"),
    ],
    ids=["constant", "repeated", "person", "no hint"],
)
def test_the_titles_column_is_worked_out(text, title):
    assert loaded(text).title == title


def test_the_titles_column_can_be_named():
    assert loaded("titre,autre\nA b,C d\n", title="autre").title == "autre"
    with pytest.raises(ArbitreError, match="Did you mean 'autre'"):
        loaded("titre,autre\nA b,C d\n", title="autr")


def test_each_format_gives_the_same_rows():
    records = [dict(zip(TABLE[0], row, strict=True)) for row in TABLE[1:]]
    Path("c.json").write_text(json.dumps(records))
    Path("c.csv").write_bytes("\r\n".join(";".join(f'"{cell}"' for cell in row) for row in TABLE).encode("cp1252"))
    with xlsxwriter.Workbook("c.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(TABLE):
            sheet.write_row(number, 0, row)
    assert [Catalogue.load(f"c.{kind}").find("emaux") for kind in ("json", "csv", "xlsx")] == [records[1:]] * 3


def test_a_file_with_no_course_and_an_endless_topic_are_refused():
    with pytest.raises(ArbitreError, match="holds no course"):
        loaded("titre,prix\n")
    with pytest.raises(ArbitreError, match="at most 1,000"):
        titles("git " * 300)


def test_the_tool_shortens_long_cells_and_cuts_no_number():
    toolbox = equip(loaded(f"titre,description\nGit,{'coûte 1 290 € ' * 3000}\n"), None, None).toolbox
    (row,) = toolbox.call("find_course", {"topic": "git"}).result
    assert row["description"].endswith(("€ …", "coûte …"))
    assert len(row["description"]) < 610


@pytest.mark.parametrize(
    "text",
    [
        "Welding,100\nExcel,300\n",
        "Welding\nExcel\n",
        "Welding course;1 200 € HT\nExcel;300 € HT\n",
        "Welding,Paris\nExcel,Lyon\n",
        "Nos formations\nWelding\nExcel\n",
        "Kurs,Preis\nWelding,100\nExcel,300\n",
    ],
)
def test_no_course_is_lost_and_none_is_made_up_with_or_without_a_header(text):
    catalogue = loaded(text)
    assert (len(catalogue), len(catalogue.find("welding"))) == (2, 1)


def test_a_column_hidden_in_the_workbook_is_no_part_of_a_course():
    with xlsxwriter.Workbook("courses.xlsx") as workbook:
        tab = workbook.add_worksheet()
        for number, row in enumerate(TABLE):
            tab.write_row(number, 0, row)
        tab.set_column(2, 2, options={"hidden": True})
    assert Catalogue.load("courses.xlsx").find("poterie") == [{"Réf": "007", "Intitulé": "Poterie d'été"}]
