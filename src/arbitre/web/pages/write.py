"""The Write screen: a brief from a form, and its rounds as they are judged."""

from functools import partial

from fastapi import APIRouter, Response

from arbitre import checks, languages
from arbitre.brief import Brief
from arbitre.checks.feasibility import require_feasible
from arbitre.models.specs import BUILTIN, choose
from arbitre.serialize import dumps
from arbitre.store import reviews
from arbitre.store.database import connect, transaction
from arbitre.store.reviews import Text
from arbitre.trace.events import new_id
from arbitre.web.bodies import reply
from arbitre.web.jobs import JobsDep
from arbitre.web.pages import streams
from arbitre.web.pages.forms import BriefForm
from arbitre.web.pages.render import PageDep, Refusal
from arbitre.web.security import PAGE
from arbitre.web.settings import Settings, SettingsDep
from arbitre.workshop.drafts import Draft
from arbitre.workshop.result import Result

router = APIRouter()


class TextForm(BriefForm):
    facts: str = ""
    text: str = ""

    def brief(self) -> Brief:
        if not self.facts.strip():
            raise Refusal(422, "no_facts")
        return Brief(**self.keys() | {"facts": self.facts})


@router.get("/write")
def form(page: PageDep, settings: SettingsDep, example: str = "") -> Response:
    examples = languages.load(page.language, "page")["examples"]
    filled = examples[example]["form"] if example in examples else {}
    return page.show("write.html", form=TextForm(**filled), example=example, writer=writer_of(settings))


@router.post("/write")
def write(body: TextForm, page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    """What was paid for is kept, even if the reader has left."""
    brief = body.brief()
    require_feasible(brief)

    async def work(stream: streams.Stream) -> None:
        tell = partial(stream.tell, "write_update.html", brief=brief)
        result = await stream.run(brief, on_round=lambda judged: tell(judged=judged))
        tell(result=result, kept=_keep_result(settings, brief, result))

    return streams.start(page, settings, jobs, work)


@router.post("/texts")
def paste(body: TextForm, settings: SettingsDep) -> Response:
    """Review a text that exists already, with no model."""
    brief = body.brief()
    if not body.text.strip():
        raise Refusal(422, "no_text")
    draft: Draft = body.text.strip()
    if brief.fields:
        paragraphs = body.text.strip().split("\n\n", len(brief.fields) - 1)
        draft = dict.fromkeys(brief.fields, "") | dict(zip(brief.fields, paragraphs, strict=False))
    text = Text(new_id(), brief, draft, "accepted" if checks.check(draft, brief).passed else "rejected", checks.VERSION)
    with connect(settings.store) as database, transaction(database):
        reviews.keep_text(database, text)
    return reply({"next": f"{PAGE}/texts/{text.id}"})


def writer_of(settings: Settings) -> str | None:
    """Return the name of the model that writes; None when rules do."""
    name = choose("writer", settings.model, settings.writer_model).name
    return None if name == BUILTIN else name


def _keep_result(settings: Settings, brief: Brief, result: Result) -> bool:
    if not result.text:
        return False
    text = Text(result.run, brief, result.fields or result.text, result.status, checks.VERSION, dumps(result))
    with connect(settings.store) as database, transaction(database):
        reviews.keep_text(database, text)
    return True
