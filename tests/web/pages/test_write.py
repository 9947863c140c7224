import json
import re
from string import Formatter

import pytest

from arbitre import languages
from tests.offer import PASS, WEAK, events, script
from tests.provider import Say
from tests.web.visitor import FACTS, GOOD, WRONG, Screen, words

EXAMPLES = [(code, name) for code in languages.CODES for name in languages.load(code, "page")["examples"]]


def steps(response):
    return [json.loads(line) for line in response.text.split("\n") if line.startswith('"')]


def test_each_round_is_sent_then_the_result_which_leads_to_its_review(serve):
    better = "For £89, a kettle that holds 2 litres."
    client = serve(model=script(writer=[WRONG], reviser=[GOOD, better], critic=[WEAK, PASS]))
    first, second, third, end = steps(client.post("/page/write", json={"facts": FACTS}))
    assert words(first).startswith("Round 1 1 error")
    assert "Clarity 2/5" in words(second)
    assert "Put the price first." in second
    assert words(third).startswith("Round 3 Checks passed")

    screen = Screen(client, re.search(r'href="(/page/texts/\w+)"', end)[1])
    assert screen.standing == "accepted"
    assert 'aria-label="Round 1, not scored. Round 2, 2. Round 3, 5. "' in screen.html
    assert "<del>£98.</del> <ins>£89.</ins>" in screen.html


def test_the_form_becomes_the_brief(client):
    form = {"max_words": "40", "must_include": "kettle\n\n£89", "language": "en", "more": "pass_mark: 3\nvoice: warm"}
    client.post("/page/write", json={"facts": FACTS, "task": " An offer "} | form)
    assert events()[0]["brief"] == {
        "version": 1,
        "facts": FACTS,
        "language": "en",
        "task": "An offer",
        "words": [0, 40],
        "must_include": ["kettle", "£89"],
        "voice": "warm",
        "pass_mark": 3,
        "format": "plain",
    }


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ({"facts": " "}, "Donnez les faits"),
        ({"min_words": "90", "max_words": "10"}, "donnez un maximum"),
        ({"min_words": "90"}, "donnez un maximum"),
        ({"more": "a: ["}, "est illisible"),
        ({"more": "model: openai:x"}, "clé inconnue"),
        ({"must_include": "best", "must_avoid": "best"}, "Retirez l'un des deux"),
    ],
)
def test_a_faulty_form_is_refused_before_anything_runs(client, form, said):
    response = client.post("/page/write", json={"facts": FACTS} | form, headers={"Accept-Language": "fr"})
    assert (response.status_code, said in response.json()["detail"]) == (422, True)


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_a_failed_run_says_why_and_leaves_nothing_to_review(serve, provider):
    provider.says(Say(status=401))
    client = serve(model=provider.spec)
    (end,) = steps(client.post("/page/write", json={"facts": FACTS}))
    assert ("Failed" in end, "whoever runs this server" in end, 'href="/page/texts' in end) == (True, True, False)


@pytest.mark.parametrize(("language", "name"), EXAMPLES)
def test_each_example_is_accepted_with_no_key_and_its_faulty_text_is_not(client, language, name):
    form = languages.load(language, "page")["examples"][name]["form"]
    shown = client.get("/page/write", params={"example": name}, headers={"Accept-Language": language})
    assert " ".join(form["facts"].split()) in words(shown.text)
    assert 'data-status="accepted"' in steps(client.post("/page/write", json=form | {"text": ""}))[-1]
    if "text" in form:
        assert Screen.pasted(client, **form).standing == "rejected"


def test_a_chosen_language_wins_over_the_browsers_and_leads_back_only_into_the_page(client):
    chosen = client.get("/page/language/fr", params={"back": "/page/texts"}, headers={"Accept-Language": "en"})
    assert (chosen.url.path, '<html lang="fr">' in chosen.text) == ("/page/texts", True)
    assert client.get("/page/language/fr?back=//shop.example", follow_redirects=False).headers["Location"] == "/"


def test_every_language_has_the_same_messages_with_the_same_blanks():
    def shape(value):
        if isinstance(value, dict):
            return {key: shape(item) for key, item in value.items() if key not in ("examples", "one")}
        if isinstance(value, list):
            return list(map(shape, value))
        return {name for _, name, _, _ in Formatter().parse(value) if name}

    assert [shape(languages.load(code, "page")) for code in languages.CODES] == [
        shape(languages.load("en", "page"))
    ] * len(languages.CODES)
