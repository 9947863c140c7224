from decimal import Decimal

import pytest

from arbitre.checks.answer import Grounds
from arbitre.serialize import to_json

COURSES = [
    {"code": "IA-101", "titre": "RAG local", "duree_heures": "14", "prix_eur": "1290"},
    {"code": "IA-102", "titre": "Recherche sémantique", "duree_heures": "7", "prix_eur": "690"},
]
QUESTION = "Prix du cours RAG pour 6 personnes ?"


def check_answer(text, question, language, results):
    return Grounds(language, [question], (), [{"status": "ok", "result": one} for one in results]).check(text)


def errors(text, *results):
    verdict = check_answer(text, question=QUESTION, language="fr", results=results)
    assert verdict == check_answer(text, question=QUESTION, language="fr", results=to_json(results))
    return [finding.rule for finding in verdict.errors]


@pytest.mark.parametrize(
    ("text", "results"),
    [
        ("Pour 6 personnes : **7 740,00 €**, soit 1 290 € chacune.", [COURSES, Decimal(7740)]),
        ("J'ai trouvé 2 cours :\n1. RAG local (IA-101), 14 h\n2. Recherche sémantique, 690 €", [COURSES]),
        ("Cela fait 13,67.", [Decimal("13.666666666667")]),
        ("Cela fait 1,125.", [Decimal("1.125")]),
        ("Aucun cours ne correspond.", [[]]),
        ("C'est fait.", [None]),
    ],
)
def test_an_answer_may_restate_round_and_count_the_results(text, results):
    assert errors(text, *results) == []


@pytest.mark.parametrize(
    ("text", "results", "rule"),
    [
        ("Cela fait 7 740 €.", [COURSES], "figure"),
        ("Cela fait quarante-huit.", [Decimal(42)], "figure"),
        ("Cela fait 3.", [Decimal(-3)], "figure"),
        ("Cela fait sept.", [Decimal(42)], "figure"),
        ("Cela fait 1.", [Decimal(42)], "figure"),
        ("Cela fait 1125.", [Decimal("1.125")], "figure"),
        ("J'ai trouvé 3 cours.", [COURSES], "figure"),
        ("RAG local dure 2 jours.", [COURSES], "figure"),
        ("Il y a 2 € de remise.", [COURSES], "figure"),
        ("RAG local dure 14 jours.", [COURSES], "figure"),
        ("Voir https://example.com/rag.", [COURSES], "reference"),
        ("mot " * 60_000, [COURSES], "length"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_an_answer_may_not_go_beyond_them(text, results, rule):
    assert errors(text, *results) == [rule]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_finding_speaks_of_the_question_and_not_of_a_brief(language):
    (finding,) = check_answer("48", question="6 x 7", language=language, results=["42"]).errors
    assert ("question" in finding.message, "brief" in finding.message) == (True, False)
