"""Single texts under a new brief, and their list."""

import re

import pytest

import arbitre
from arbitre.store.database import connect
from tests.batch import owner
from tests.offer import PASS, events
from tests.provider import Say
from tests.web.visitor import FACTS, GOOD, WRONG, Screen, words

pytestmark = pytest.mark.parametrize("provider", ["openai"], indirect=True)

CHEAPER = FACTS.replace("89", "79")
EDITED = "Our kettle is £89. It holds 2 litres."


@pytest.fixture
def client(serve, provider):
    return serve(model=provider.spec)


def led_to(client, response):
    return Screen(client, re.search(r"/page/texts/\w+", response.raise_for_status().text)[0])


@pytest.fixture
def written(client, provider):
    provider.says(GOOD, PASS)
    screen = led_to(client, client.post("/page/write", json={"facts": FACTS}))
    provider.requests.clear()
    return screen


def rebrief(screen, facts=FACTS, **form):
    return led_to(screen.client, screen.client.post(f"{screen.address}/brief", json={"facts": facts} | form))


def shown(screen):
    return words(re.search(r'<textarea class="prose".*?">\n(.*?)</textarea>', screen.html, re.DOTALL)[1])


def listed(client, sought=""):
    return re.findall(r'<li><a href="(/page/texts/\w+)"', client.get("/page/texts", params={"q": sought}).text)


def test_a_new_figure_costs_no_call_and_the_signed_version_stays_behind_it(client, provider, written):
    written.sign()
    after = rebrief(written, CHEAPER)
    assert (shown(after), after.standing, provider.requests) == (GOOD.replace("89", "79"), "accepted", [])
    assert "Since Ada signed it" in after.html
    assert listed(client) == [after.address]
    before = Screen(client, written.address)
    assert (shown(before), before.standing, "earlier version" in before.html) == (GOOD, "signed_off", True)
    assert client.post(f"{written.address}/brief", json={"facts": FACTS}).status_code == 409
    assert rebrief(after).standing == "signed_off"
    assert arbitre.audit("trace.jsonl").ok


def test_the_same_brief_makes_no_version_and_an_added_fact_leaves_the_sign_off(provider, written):
    written.sign()
    assert rebrief(written).address == written.address
    assert (rebrief(written, f"{FACTS}\nIt is blue.").standing, provider.requests) == ("signed_off", [])


def test_a_reworded_fact_has_the_text_read_again(provider, written):
    provider.says(PASS)
    after = rebrief(written, FACTS.replace("kettle", "electric kettle"))
    assert (shown(after), list(map(owner.role, provider.requests))) == (GOOD, ["critic"])
    assert [event["doubts"] for event in events() if "doubts" in event]


def test_another_demand_has_the_text_mended_from_where_it_stands_with_its_new_figures(provider, written):
    provider.says("A kettle for only £79. It holds 2 litres.", PASS)
    after = rebrief(written, CHEAPER, must_include="only")
    assert owner.section(provider.requests[0], "draft") == GOOD.replace("89", "79")
    assert (after.standing, "<ins>only £79.</ins>" in after.html) == ("accepted", True)


@pytest.mark.parametrize("how", ["pasted", "edited", "read"])
def test_a_persons_text_is_offered_the_figures_and_mended_only_if_they_ask(client, provider, written, how):
    if how == "edited":
        (screen := written).edit(EDITED)
    elif how == "read":
        provider.says(PASS)
        screen = led_to(client, client.post("/page/write", json={"facts": FACTS, "text": EDITED}))
        provider.requests.clear()
    else:
        screen = Screen.pasted(client, EDITED)
    after = rebrief(screen, CHEAPER, voice="Warm")
    assert (shown(after), after.standing, provider.requests) == (EDITED, "outdated", [])
    assert "Take the new figures" in after.html
    provider.says(PASS)
    mended = rebrief(after, CHEAPER, voice="Warm", mend="on")
    assert (shown(mended), mended.standing) == (EDITED.replace("89", "79"), "accepted")
    assert arbitre.audit("trace.jsonl").ok


def test_a_persons_text_is_kept_whole_under_other_fields(client, provider):
    after = rebrief(Screen.pasted(client, GOOD), more="fields: {body: {}, title: {words: [1, 5]}}")
    assert (shown(after), after.standing, provider.requests) == (GOOD, "rejected", [])


def test_with_no_model_a_models_text_is_not_replaced_by_laid_out_facts(serve, written):
    after = rebrief(Screen(serve(), written.address), CHEAPER, must_include="holds")
    assert (shown(after), after.standing) == (GOOD, "outdated")


def test_a_failure_of_the_model_leaves_the_text_as_it_was(client, provider, written):
    provider.says(Say(status=401))
    said = client.post(f"{written.address}/brief", json={"facts": FACTS, "voice": "Warm"}).text
    assert ("stay as they were" in said, listed(client)) == (True, [written.address])


def test_an_edit_made_while_the_model_works_stays_in_the_list(client, provider, written):
    provider.answer = lambda _: written.edit(EDITED) or PASS
    after = rebrief(written, voice="Warm")
    assert listed(client) == [after.address, written.address]


def test_with_no_model_the_main_button_checks_a_pasted_text(serve, provider):
    client = serve()
    screen = led_to(client, client.post("/page/write", json={"facts": FACTS, "text": WRONG}))
    assert (shown(screen), screen.standing) == (WRONG, "rejected")


def test_search_ignores_case_and_accents_and_takes_signs_as_text(client, written):
    other = Screen.pasted(client, "Un thé d'été.", facts="Thé à 100% bio")
    written.edit(EDITED)
    client.post(f"{written.address}/rename", json={"name": "Cœur_de gamme"})
    found = {sought: listed(client, sought) for sought in ("ETE the", "%", "_", "coeur", "our", "costs", "version")}
    assert list(found.values()) == [[other.address]] * 2 + [[written.address]] * 4 + [[]]


def test_deleting_says_what_is_lost_and_takes_every_version_and_no_other_text(client, written):
    other = Screen.pasted(client, GOOD)
    written.edit(WRONG)
    written.waive()
    written.sign()
    after = rebrief(written, f"{FACTS}\nIt is blue.")
    said = words(client.get(f"{after.address}/dialogs/delete").text)
    assert "1 earlier version the corrections made by hand 1 waiver 1 sign-off" in said
    client.post(f"{after.address}/delete", json={})
    assert (listed(client), client.get(written.address).status_code) == ([other.address], 404)
    with connect() as database:
        assert not any(database.execute(f"SELECT * FROM {one}").fetchall() for one in ("reviews", "sign_offs"))
