import json
from pathlib import Path

import pytest

from arbitre import ArbitreError, Brief, check
from arbitre.checks.feasibility import require_feasible
from arbitre.checks.points import plain

FACTS = "Steel kettle. It holds 0.9 litres and costs £89. Safe down to -18 °C."
POINTS = ["Steel body", "Holds 0.9 litres", "Costs £89"]


def brief(language="en", **keys):
    return Brief(facts=FACTS, language=language, fields={"points": {"items": 3} | keys})


@pytest.mark.parametrize(
    ("form", "given"),
    [
        ("plain", POINTS),
        ("plain", tuple(POINTS)),
        ("plain", ["- Steel body", "Holds\n0.9 litres\n", "", "Costs £89"]),
        ("plain", "Steel body\r\n\r\nHolds 0.9 litres\r\nCosts £89\r\n"),
        ("plain", "* Steel body\n* Holds 0.9 litres\n* Costs £89"),
        ("plain", "•Steel body\n  - Holds 0.9 litres\n– Costs £89\n-"),
        ("plain", "1. Steel body\n2. Holds 0.9 litres\n3) Costs £89"),
        ("markdown", "- **Steel** body\n- Holds 0.9 litres\n- Costs £89"),
        ("html", "<ul>\n<li><b>Steel</b>\nbody</li><li><p>Holds</p><p>0.9 litres</p></li><li>Costs £89</li></ul>"),
        ("html", ["<li>Steel body</li>", *POINTS[1:]]),
    ],
)
def test_a_list_is_its_points_however_it_is_given(form, given):
    verdict = check({"points": given}, brief(format=form, words=[7, 7], characters=[37, 37]))
    assert (verdict.findings, [one.text for one in verdict.sentences]) == ((), POINTS)


def test_a_sign_or_a_figure_that_opens_a_point_is_no_bullet():
    text = "-18 °C at the least\n0.9 litres\n+ de 50 coloris"
    assert plain(text) == text


def test_each_point_is_one_sentence_even_if_it_has_two_or_looks_wrapped():
    points = ["Steel. Sturdy.", "A kettle for the", "kitchen"]
    assert [one.text for one in check({"points": points}, brief()).sentences] == points


@pytest.mark.parametrize(
    "given", ["- Steel\n- Costs £98\n- Kettle", "<ul><li>Steel</li><li>Costs £98</li><li>Kettle</li></ul>"]
)
def test_a_finding_indexes_the_text_as_it_was_given(given):
    [finding] = check({"points": given}, brief(format="html")).findings
    assert given[finding.start : finding.end] == "£98"


def test_markdown_within_a_point_is_still_a_fault():
    findings = check({"points": "* **Steel**\n* Kettle\n* Costs £89"}, brief()).findings
    assert [(one.code, one.quote) for one in findings] == [("format.markdown", "**Steel**")]


@pytest.mark.parametrize(
    ("language", "items", "code", "message"),
    [
        ("en", 5, "length.few_items", "point count 3, the brief asks for 5: add 2 points"),
        ("en", [1, 2], "length.many_items", "3 points, the brief asks for 1 to 2: remove 1 point"),
        ("fr", [4, 6], "length.few_items", "nombre de points : 3, le brief en demande de 4 à 6 : ajoutez 1 point"),
        ("fr", 1, "length.many_items", "3 points, le brief en demande 1 : retirez 2 points"),
    ],
)
def test_too_few_or_too_many_points_are_an_error(language, items, code, message):
    errors = check({"points": POINTS}, brief(language, items=items)).errors
    assert [(one.code, one.field, one.message) for one in errors] == [(code, "points", message)]


@pytest.mark.parametrize(
    ("keys", "given", "words"),
    [({}, ["Steel", {"Price": "£89"}], "point 2 of 'points'.*in quotes"), ({"items": None}, POINTS, "give it `items`")],
)
def test_a_list_of_another_shape_is_refused_with_the_fix(keys, given, words):
    with pytest.raises(ArbitreError, match=words):
        check({"points": given}, brief(**keys))


@pytest.mark.parametrize(("key", "least"), [("words", 3), ("characters", 5)])
def test_more_points_than_the_length_can_hold_are_refused_before_any_call(key, least):
    require_feasible(brief(**{key: [0, least]}))
    with pytest.raises(ArbitreError, match=f"3 items do not fit in {least - 1} {key}"):
        require_feasible(brief(**{key: [0, least - 1]}))


@pytest.mark.parametrize(("form", "place"), [("text", "text.yaml[points]:2:7"), ("github", "line=3,endLine=3,col=11")])
def test_the_command_reads_a_list_and_places_its_findings(cli, form, place):
    Path("brief.json").write_text(json.dumps({"facts": FACTS, "fields": {"points": {"items": 3}}}))
    Path("text.yaml").write_text("points:\n  - Steel\n  - Costs £98\n  - Kettle\n", encoding="utf-8")
    ran = cli("check", "text.yaml", "--brief", "brief.json", "--format", form)
    assert (ran.status, place in ran.out) == (1, True)
