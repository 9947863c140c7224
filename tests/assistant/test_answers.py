"""What a model may say of a catalogue and of a sensitive call, through the real clients."""

import json
from pathlib import Path

import pytest

import arbitre
from arbitre.audit_log import audit_lines
from arbitre.trace.reader import Line
from tests.assistant.test_agent import calling, told
from tests.offer import EXAMPLES, events

CATALOGUE = EXAMPLES / "assistant/courses.csv"
MACROS = calling(("find_course", {"topic": "macros"}))
ENROL = calling(("enrol", {"learner": "Ada"}))


@pytest.fixture
def ask(provider, cli):
    """Each turn must audit and replay."""

    def asking(question, *replies, **options):
        provider.says(*replies)
        answer = arbitre.ask(question, model=provider.spec, catalogue=CATALOGUE, trace="trace.jsonl", **options)
        assert (arbitre.audit("trace.jsonl").problems, cli("replay", "--trace", "trace.jsonl").status) == ((), 0)
        return answer

    return asking


@pytest.mark.parametrize("expressions", [[], ["1180 * 2"], ["1180 * 2 * 1.2"], ["1180 * 2", "2360 + 20%"]])
def test_a_right_total_is_kept_and_its_vat_is_called_an_assumption(ask, expressions):
    said = "Pour deux personnes : 2 360 € HT, soit 2 832 € TTC."
    sums = [calling(("calculate", {"expression": one})) for one in expressions]
    first, second = ask(
        "Combien coûte la formation macros pour deux personnes ?", MACROS, *sums, said
    ).text.splitlines()
    assert (first, second.startswith("Le taux de TVA est une hypothèse")) == (said, True)


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        ("Pour deux personnes : 2 460 € HT.", "2 460 € HT"),
        ("Elle coûte 1 180 € TTC.", "1 180 € TTC"),
        ("Tableur et macros a lieu à Bordeaux.", "Bordeaux"),
        ("Tableur et macros est animée par Marie Lambert.", "Marie Lambert"),
        ("Tableur et macros a lieu en juin.", "juin"),
        ("Tableur et macros est éligible au CPF.", "CPF"),
    ],
)
def test_a_wrong_figure_name_or_flag_is_set_aside(ask, said, quote):
    answer = ask("Et la formation macros pour deux personnes ?", MACROS, said, said)
    assert quote in answer.findings[0].quote
    assert answer.text.startswith("- Tableur et macros (")


def test_the_model_filters_and_is_told_how_many_matched(ask, provider):
    search = calling(("find_course", {"cpf": True, "sort": "prix_ht", "limit": 1}))
    said = "4 sessions sont éligibles au CPF. La moins chère est Gestes de secours, à 270 € HT."
    assert ask("La moins chère avec le CPF ?", search, said).text == said
    assert told(provider.requests[1])[0]["matched"] == 4
    assert "achat" not in json.dumps([seen.body for seen in provider.requests])


def test_an_identical_call_gets_the_earlier_result_and_does_not_run(ask, provider):
    ran = []
    tool = arbitre.Tool("rooms", lambda: ran.append(1) or 12, {})
    answer = ask("Rooms?", *[calling(("rooms", {}))] * 3, "There are 12.", tools=tool)
    first, *again = told(provider.requests[-1])
    assert (ran, answer.status, [call.repeats for call in answer.calls[1:]]) == (
        [1],
        "answered",
        [answer.calls[0].id] * 2,
    )
    assert [(one["result"], "already made" in one["note"]) for one in again] == [(first["result"], True)] * 2


@pytest.mark.parametrize(
    ("replies", "status"),
    [
        (["Pour combien de personnes ?"], "asked"),
        ([MACROS, "Tableur et macros coûte 1 180 € HT. Pour combien de personnes ?"], "asked"),
        (["Il fera beau. Autre chose ?"], "refused"),
        (["Saviez-vous que tout est à 99 € ?"] * 2, "refused"),
    ],
)
def test_a_model_may_ask(ask, replies, status):
    answer = ask("Quel prix pour mon équipe ?", *replies)
    assert (answer.status, answer.text == replies[-1]) == (status, status == "asked")


def test_the_name_and_the_common_questions_reach_the_model(ask, provider):
    said = "Les locaux de Formatio Ouest sont au 4 quai des Exemples, à Nantes."
    search = calling(("find_answer", {"topic": "adresse"}))
    assert ask("Votre adresse ?", search, said, faq=EXAMPLES / "assistant/faq.md", name="Formatio Ouest").text == said
    assert "Formatio Ouest" in provider.requests[0].system


class TestSensitiveCalls:
    @pytest.fixture
    def tools(self):
        @arbitre.tool(sensitive=True)
        def enrol(learner: str) -> str:
            """Enrol someone."""
            raise OSError("disk full")

        return [enrol]

    @pytest.mark.parametrize(("settle", "fate"), [(arbitre.deny, "was denied"), (arbitre.approve, "may not be done")])
    def test_one_that_is_not_done_is_never_told_as_done_then_or_later(self, ask, provider, tools, settle, fate):
        held = ask("Enrol Ada", MACROS, ENROL, tools=tools)
        provider.says("Ada is enrolled on Tableur et macros.")
        settled = settle(held.calls[1].id, tools=tools)
        later = ask("Is it done?", "Yes, Ada is enrolled on Tableur et macros.", after=settled, tools=tools)
        assert [(fate in one.text, "is enrolled" in one.text) for one in (settled, later)] == [(True, False)] * 2

    def test_nor_is_one_that_the_gate_refused(self, ask, tools):
        answer = ask("Enrol Ada", MACROS, calling(("enrol", {})), "Ada is enrolled on Tableur et macros.", tools=tools)
        assert ("enrol was refused" in answer.text, "is enrolled" in answer.text) == (True, False)

    def test_the_audit_finds_a_model_s_words_over_a_denial(self, ask, provider, tools):
        held = ask("Enrol Ada", MACROS, ENROL, tools=tools)
        provider.says("Done.")
        run = arbitre.deny(held.calls[1].id, tools=tools).run
        recorded = [one | {"words": "model"} if "words" in one else one for one in events() if one["run"] == run]
        found = audit_lines(Line(number, event) for number, event in enumerate(recorded))
        assert any("a sensitive call is not done" in problem for problem in found.problems)


def test_the_example_does_not_say_enrolled_after_a_denial(cli):
    folder = EXAMPLES / "assistant"
    script = f"script:{folder / 'enrol-script.yaml'}"
    held = arbitre.ask("Enrol Ada Lovelace on the Docker course", tools=folder / "enrol.py", model=script)
    ran = cli("deny", held.calls[-1].id)
    assert ("was denied" in ran.out, "is enrolled" in ran.out, Path("outputs/enrolments.jsonl").exists()) == (
        True,
        False,
        False,
    )


def test_the_command_says_in_its_own_words_that_a_call_is_done(cli):
    folder = EXAMPLES / "assistant"
    script = f"script:{folder / 'enrol-script.yaml'}"
    held = arbitre.ask("Enrol Ada Lovelace on the Docker course", tools=folder / "enrol.py", model=script)
    assert '"course": "INF-402"} was approved, and is done.' in cli("approve", held.calls[-1].id).err
