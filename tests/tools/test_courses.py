from pathlib import Path

import pytest

import arbitre
from arbitre.tools.builtin import equip
from arbitre.tools.catalogue import table_of
from tests.offer import EXAMPLES

BOX = equip(EXAMPLES / "assistant/courses.csv", None, None).toolbox


@pytest.mark.parametrize(
    ("arguments", "codes", "matched"),
    [
        ({"limit": 2}, "BU-10 BU-10", 7),
        ({"ville": ["Rennes"], "cpf": False}, "MA-30", 1),
        ({"prix_ht": {"above": 640, "max": 1180}, "sort": "prix_ht"}, "MA-20 BU-20", 2),
        ({"duree": {"min": 3}, "sort": "duree", "descending": True}, "MA-30 BU-20", 2),
        ({"topic": "tableur", "session": {"min": "2031-03-01", "max": "2031-03-15"}}, "BU-20", 1),
        ({"title": "gestes de secours"}, "SE-10", 1),
        ({"topic": "se10"}, "SE-10", 1),
    ],
)
def test_rows_are_filtered_sorted_and_counted(arguments, codes, matched):
    call = BOX.call("find_course", arguments)
    assert ([row["Réf"] for row in call.result], call.notes["matched"]) == (codes.split(), matched)


@pytest.mark.parametrize(
    "arguments",
    [
        {"ville": ["Brest"]},
        {"ville": "Nantes"},
        {"cpf": "oui"},
        {"prix_ht": {"max": "500"}},
        {"prix_ht": {"most": 500}},
        {"session": {"min": "mars"}},
        {"prix_d_achat": {"max": 300}},
        {"sort": "prix_d_achat"},
    ],
)
def test_the_gate_holds_arguments_to_the_catalogue_s_columns(arguments):
    assert BOX.call("find_course", arguments).status == "refused"


def test_the_words_that_no_course_holds_are_told():
    assert BOX.call("find_course", {"topic": "tableur parking"}).notes["ignored"] == ["parking"]


@pytest.mark.parametrize("code", ["MATH 1554", "math1554", "Math-1554", "ACCT3377"])
def test_a_code_is_found_however_it_is_spaced(code):
    rows = [("MATH1554", "Algebra"), ("MATH2550", "Calculus"), ("", "ACCT 3377 - Costs"), ("", "ACCT 3366 - Reports")]
    found = arbitre.Catalogue(["Code", "Title"], rows).find(code)
    assert [row["Title"] for row in found] == ["ACCT 3377 - Costs" if "ACCT" in code else "Algebra"]


def test_odd_headers_still_make_arguments():
    catalogue = arbitre.Catalogue(["Titre", "Sort", "2031", "日"], [("Git", "a", "b", "c")])
    assert [one.argument for one in table_of(catalogue).columns] == ["", "column_2", "column_3", "column_4"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("faq.csv", "Thème;Question;Réponse\nAccès;Où se garer ?;Rue Haute\n"),
        ("faq.csv", "Où se garer ?;Rue Haute\nEt le midi ?;Sur place\n"),
        ("faq.json", '[{"question": "Où se garer ?", "answer": "Rue Haute"}]'),
        ("faq.yaml", "Où se garer ?: Rue Haute\n"),
        ("faq.txt", "Où se garer ?\r\nRue Haute\r\n\r\nEt le midi ?\r\nSur place"),
        ("faq.md", "# FAQ\n\n**Où se garer ?**\n\nRue Haute\n"),
    ],
)
def test_common_questions_are_read_as_people_keep_them(name, text):
    Path(name).write_bytes(text.encode())
    found = equip(None, None, None, name).toolbox.call("find_answer", {"topic": "garer"}).result
    assert found == [{"question": "Où se garer ?", "answer": "Rue Haute"}]


def test_a_file_with_no_question_is_refused():
    Path("faq.txt").write_text("Welcome.", "utf-8")
    with pytest.raises(arbitre.ArbitreError, match="no question with an answer"):
        arbitre.ask("Where?", faq="faq.txt")
