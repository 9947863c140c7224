"""An app that was written without arbitre, in which only the arbiter is replaced."""

import asyncio
import json
from pathlib import Path

import pytest
from google.adk import Workflow
from google.adk.agents import LlmAgent, LoopAgent, SequentialAgent
from google.adk.models.base_llm import BaseLlm
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.adk.sessions.sqlite_session_service import SqliteSessionService
from google.adk.workflow import START
from pydantic import BaseModel, Field

from arbitre import ArbitreError, Brief
from arbitre.adk import Arbiter
from arbitre.models.replies import Reply
from arbitre.models.requests import user_turn

pytestmark = pytest.mark.filterwarnings("ignore:(Loop|Sequential)Agent is deprecated", r"ignore:\[EXPERIMENTAL\]")

KEYS = {"draft": "brouillon", "instructions": "consignes", "accepted": "valide"}
BON = {"clarte": 5, "pertinence": 4, "ton": 4, "commentaire": ""}


def faits(prix):
    return f"Le contrat de maintenance coûte {prix} € par mois."


def texte(prix):
    return f"Pour {prix} € par mois, vous avez un contrat de maintenance."


class Evaluation(BaseModel):
    clarte: int = Field(ge=1, le=5)
    pertinence: int = Field(ge=1, le=5)
    ton: int = Field(ge=1, le=5)
    commentaire: str


class Model(BaseLlm):
    """Gives its replies in order and repeats the last. A function replies to the instruction."""

    model: str = "model"
    replies: list
    seen: list = Field(default_factory=list)

    async def generate_content_async(self, llm_request, stream=False):
        reply = self.replies[min(len(self.seen), len(self.replies) - 1)]
        self.seen.append(llm_request.config.system_instruction)
        await asyncio.sleep(0)
        reply = reply(llm_request.config.system_instruction) if callable(reply) else reply
        if not isinstance(reply, Reply):
            reply = Reply(reply if isinstance(reply, str) else json.dumps(reply))
        yield reply.response()


class App:
    def __init__(self, form, writer, critic=(BON,), reviser=("",), schema=Evaluation, sessions=None):
        self.reviser = Model(replies=reviser)
        redacteur = LlmAgent(
            name="redacteur", model=Model(replies=writer), instruction="Rédige : {brief?}", output_key="brouillon"
        )
        critique = LlmAgent(
            name="critique",
            model=Model(replies=critic),
            instruction="Note de 1 à 5 : {brouillon}",
            output_schema=schema,
            output_key="evaluation",
        )
        reviseur = LlmAgent(
            name="reviseur", model=self.reviser, instruction="{brief}\n{brouillon}\n{consignes}", output_key="brouillon"
        )
        arbitre = Arbiter(name="arbitre", brief_key="brief", keys=KEYS)
        if form == "loop":
            boucle = LoopAgent(name="boucle", sub_agents=[critique, arbitre, reviseur], max_iterations=4)
            root = {"agent": SequentialAgent(name="atelier", sub_agents=[redacteur, boucle])}
        else:
            edges = [(START, redacteur, critique, arbitre), (arbitre, {"revise": reviseur}), (reviseur, critique)]
            root = {"node": Workflow(name="atelier", edges=edges)}
        self.sessions = sessions or InMemorySessionService()
        self.runner = Runner(**root, app_name="app", session_service=self.sessions, auto_create_session=True)

    async def send(self, session="un", **state):
        """The session's state, and the texts of the last event."""
        who = {"user_id": "moi", "session_id": session}
        message = user_turn("Rédige le texte de cette offre.")
        *_, last = [event async for event in self.runner.run_async(**who, new_message=message, state_delta=state)]
        assert (last.author, last.is_final_response()) == ("arbitre", True)
        found = await self.sessions.get_session(app_name="app", **who)
        return found.state, [part.text.strip() for part in last.content.parts]

    def run(self, **state):
        return asyncio.run(self.send(**state))


@pytest.fixture(params=["loop", "workflow"])
def form(request):
    return request.param


def test_the_arbiter_drops_in_and_its_last_event_is_the_answer(form):
    faible = BON | {"ton": 2, "commentaire": "Parlez au client."}
    app = App(form, [texte(98)], critic=[BON, faible, BON], reviser=[faits(89), texte(89)])
    state, said = app.run(brief=faits(89))
    assert (state["brouillon"], state["valide"], state["consignes"]) == (texte(89), True, "")
    assert not state.keys() & KEYS.keys()
    assert said == [texte(89), "[accepté, tour 3]"]
    assert "« 98 € par mois »" in app.reviser.seen[0].replace("\u00a0", " ")
    assert "- Parlez au client." in app.reviser.seen[1]


def test_a_refused_text_comes_after_its_verdict(form):
    state, [verdict, text] = App(form, [texte(98)], reviser=[texte(98)]).run(brief=faits(89))
    assert (state["valide"], text) == (False, texte(98))
    assert verdict.startswith("[refusé, tour 1] la révision n'a rien changé\n- ")
    assert "89" in verdict


@pytest.mark.parametrize(
    "brief",
    [
        {"facts": faits(89), "must_avoid": ["vous"]},
        {"facts": {"Contrat de maintenance": "89 € par mois"}, "language": "fr", "must_avoid": "vous"},
        json.dumps({"facts": faits(89), "must_avoid": ["vous"]}),
        f"```json\n{json.dumps({'facts': faits(89), 'must_avoid': ['vous']})}\n```",
        f"{{facts: {faits(89)}, must_avoid: [vous]}}",
        f"must_avoid: [vous]\nfacts: {faits(89)}",
        f"---\nmust_avoid: [vous]\n---\n{faits(89)}",
        f"---\nmust_avoid: [vous]\nfacts: {faits(89)}\n---\n",
        Brief(facts=faits(89), must_avoid=["vous"]),
    ],
)
def test_a_brief_s_keys_hold_in_each_of_its_forms(brief):
    state, _ = App("loop", [texte(89)], reviser=[faits(89)]).run(brief=brief)
    assert (state["valide"], state["rounds"], state["brouillon"]) == (True, 2, faits(89))


@pytest.mark.parametrize("brief", ["offre.yaml", {"extends": "offre.yaml"}, "---\nextends: offre.yaml\n---\n"])
def test_the_state_opens_no_file(brief):
    Path("offre.yaml").write_text(f"facts: {faits(89)}", encoding="utf-8")
    state, _ = App("loop", [faits(89)], reviser=[faits(89)]).run(brief=brief)
    assert state["valide"] is False


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        ({}, "aucun brief"),
        ({"brief": " "}, "aucun brief"),
        ({"brief": 12}, "type int"),
        ({"brief": {"facts": faits(89), "wrods": [5, 9]}}, "words"),
        ({"brief": {"produit": "Le contrat"}}, "sous « facts »"),
        ({"brief": {"facts": faits(89), "must_include": ["prix"], "must_avoid": ["prix"]}}, "prix"),
        ({"brief": "facts: [Le contrat"}, "YAML invalide"),
    ],
)
def test_a_missing_or_faulty_brief_ends_with_a_message(form, state, cause):
    app = App(form, [texte(89)])
    state, [said] = app.run(**state)
    assert (state["status"], state["valide"], state["brouillon"], app.reviser.seen) == ("failed", False, "", [])
    assert "state['brief']" in state["reason"]
    assert state["reason"] in said
    assert cause in said.replace("\u00a0", " ")


def test_sessions_that_run_at_once_do_not_mix(form):
    app = App(form, [texte(10)], reviser=[lambda instruction: instruction.splitlines()[0]])

    async def together():
        return await asyncio.gather(*(app.send(f"s{prix}", brief=faits(prix)) for prix in range(10, 20)))

    found = [(state["valide"], state["rounds"], said[0]) for state, said in asyncio.run(together())]
    assert found == [(True, 1, texte(10)), *((True, 2, faits(prix)) for prix in range(11, 20))]


def test_a_stored_session_that_is_used_again_starts_afresh(form):
    app = App(form, [texte(89)], reviser=[texte(95)], sessions=SqliteSessionService("sessions.db"))

    async def in_turn():
        return [(await app.send(brief=brief))[0] for brief in (faits(89), faits(95), None)]

    assert [(state["valide"], state["rounds"], state["brouillon"]) for state in asyncio.run(in_turn())] == [
        (True, 1, texte(89)),
        (True, 2, texte(95)),
        (False, 0, ""),
    ]


def test_the_draft_of_a_run_that_broke_off_is_not_the_next_run_s():
    app = App("loop", [texte(89), Reply(finish="SAFETY")], critic=["pas du JSON", BON])
    with pytest.raises(ValueError, match="Evaluation"):
        app.run(brief=faits(89))
    state, _ = app.run(brief=f"{faits(89)} Il est réservé aux écoles.")
    assert (state["status"], state["brouillon"]) == ("failed", "")


@pytest.mark.parametrize(
    ("evaluation", "rubric", "status"),
    [
        ({"notes": {"clarte": 5, "ton": 4}, "remarques": ["Bien."]}, {}, "accepted"),
        ({"scores": {"clarte": 5, "ton": 3}}, {}, "rejected"),
        ({"clarte": {"note": 2}, "ton": {"note": 5}}, {}, "rejected"),
        ({"criteres": [{"nom": "clarte", "note": 2}, {"nom": "ton", "note": 5}]}, {}, "rejected"),
        ({"note": 3.5}, {}, "rejected"),
        ({"clarte": 5, "ton": "2"}, {}, "rejected"),
        ({"clarte": 5, "ton": "2/5"}, {}, "rejected"),
        ({"note": 5, "unsupported": ["vous avez"]}, {}, "rejected"),
        ({"note": 8}, {}, "failed"),
        ({"note": "4/10"}, {}, "failed"),
        ({"valide": True}, {}, "failed"),
        ("Très bien.", {}, "failed"),
        ({"scores": {"clarity": 5}}, {}, "failed"),
        ({"clarte": 5, "mots": 11}, {"clarte": "Se comprend"}, "accepted"),
        ({"clarte": 5}, {"clarte": "Se comprend", "ton": "Sobre"}, "failed"),
    ],
)
def test_a_critic_keeps_its_own_schema(evaluation, rubric, status):
    app = App("loop", [texte(89)], critic=[evaluation], reviser=[texte(89)], schema=None)
    assert app.run(brief={"facts": faits(89), "rubric": rubric})[0]["status"] == status


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "Give brief= or brief_key="),
        ({"brief": Brief(facts="x"), "brief_key": "brief"}, "Give brief= or brief_key="),
        ({"brief_key": "brief", "keys": {"instruction": "consignes"}}, "'instructions'"),
        ({"brief_key": "brief", "keys": {"accepted": "status"}}, "'status'"),
        ({"brief_key": "draft"}, "'draft'"),
        ({"brief_key": "brief", "draft_key": "texte", "keys": KEYS}, "draft_key"),
    ],
)
def test_arguments_that_clash_are_refused_as_the_agent_is_built(arguments, cause):
    with pytest.raises(ArbitreError, match=cause):
        Arbiter(**arguments)
