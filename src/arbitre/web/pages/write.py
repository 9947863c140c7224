"""The Write screen: a brief from a form, new or a text's own, and its rounds as they are judged."""

from contextlib import suppress

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from arbitre import languages
from arbitre.brief import Brief, withheld
from arbitre.checks.feasibility import require_feasible
from arbitre.errors import ArbitreError
from arbitre.review import texts, versions
from arbitre.review.state import Review
from arbitre.store import reviews, templates
from arbitre.store.database import connect, transaction
from arbitre.store.reviews import Text
from arbitre.web.bodies import Body, reply
from arbitre.web.jobs import JobsDep
from arbitre.web.pages import streams
from arbitre.web.pages.forms import TextForm
from arbitre.web.pages.render import PageDep, Refusal
from arbitre.web.pages.templates import keys_of
from arbitre.web.pages.texts import TextDep, stored
from arbitre.web.security import PAGE
from arbitre.web.settings import Settings, SettingsDep
from arbitre.workshop.drafts import Draft
from arbitre.workshop.result import Result, Round, draft_of

_MOST_EARLIER = 12

router = APIRouter()


class Terms(Body):
    must_include: str = ""
    must_avoid: str = ""
    facts: str = ""
    facts_are_data: str = ""


class NewBriefForm(TextForm):
    mend: str = ""
    """Set when a person asks for their own text to be mended."""


@router.get("/write")
def form(page: PageDep, settings: SettingsDep, example: str = "", like: str = "", template: str = "") -> Response:
    examples = languages.load(page.language, "page")["examples"]
    filled = TextForm(**examples[example]["form"] if example in examples else {})
    if like:
        filled = TextForm.of(stored(like, settings).brief)
    elif template:
        filled = TextForm.of_template(keys_of(settings, template))
    with connect(settings.store) as database:
        starts = {"earlier": reviews.latest_texts(database, limit=_MOST_EARLIER), "saved": templates.names(database)}
    return page.show("write.html", form=filled, example=example, writer=settings.model_of("writer"), **starts)


@router.post("/terms")
def terms(body: Terms, page: PageDep) -> Response:
    """Show how the boxes are read while they are typed. A fault is told once the form is sent."""
    typed, read, secret = TextForm(**body.model_dump()), {}, 0
    with suppress(ArbitreError, Refusal):
        read = typed.terms()
        secret = withheld(typed.brief())
    return page.show("brief_read.html", read=read, secret=secret)


@router.post("/write")
def write(body: TextForm, page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    """A pasted text is mended, and no other is written. What was paid for is kept, even if the reader has left."""
    brief = body.brief()
    given = body.draft(brief) if body.text.strip() else ""
    if not given or settings.model_of("writer"):
        require_feasible(brief)

    async def work(stream: streams.Stream) -> None:
        if given and not settings.model_of("writer"):
            stream.tell("write_update.html", done=_keep(settings, texts.pasted(brief, given)))
            return
        result = await _run(stream, brief, given)
        kept = _keep(settings, texts.written(brief, result, given)) if _is_worth_keeping(result, given) else None
        stream.tell("write_update.html", result=result, kept=kept, cancelled=stream.is_cancelled)

    return streams.start(page, settings, jobs, work)


@router.post("/texts")
def paste(body: TextForm, settings: SettingsDep) -> Response:
    """Review a text that exists already, with no model."""
    brief = body.brief()
    if not body.text.strip():
        raise Refusal(422, "no_text")
    return reply({"next": f"{PAGE}/texts/{_keep(settings, texts.pasted(brief, body.draft(brief))).id}"})


@router.get("/texts/{text_id}/brief")
def brief_form(text: TextDep, page: PageDep, settings: SettingsDep) -> Response:
    with connect(settings.store) as database:
        last = reviews.versions(database, text.root)[-1]
        if last.id != text.id:
            return RedirectResponse(f"{PAGE}/texts/{last.id}/brief", 303)
        review = Review(texts.subject_of(text), reviews.notes(database, text.id))
        shown = {"text": text, "review": review, "is_theirs": versions.is_theirs(database, text)}
    return page.show("write_again.html", form=TextForm.of(text.brief), writer=settings.model_of("writer"), **shown)


@router.post("/texts/{text_id}/brief")
def update(text: TextDep, body: NewBriefForm, page: PageDep, settings: SettingsDep, jobs: JobsDep) -> Response:
    brief = body.brief()
    with connect(settings.store) as database:
        if reviews.versions(database, text.root)[-1].id != text.id:
            raise Refusal(409, "stale")
        planned = versions.plan(
            database, text, brief, has_model=bool(settings.model_of("writer")), may_mend=bool(body.mend)
        )
    if planned and not planned.outcome.result:
        require_feasible(brief)

    async def work(stream: streams.Stream) -> None:
        ran, kept = None, text
        if planned and not planned.outcome.result:
            given = planned.outcome.change.draft
            ran = await _run(stream, brief, given, planned.doubts)
            if not _is_worth_keeping(ran, given):
                stream.tell("write_update.html", result=ran, kept=None, cancelled=stream.is_cancelled, stays=True)
                return
        if planned:
            with connect(settings.store) as database:
                kept = versions.keep(database, planned, ran, settings.trace)
        stream.tell("write_update.html", done=kept)

    return streams.start(page, settings, jobs, work)


async def _run(stream: streams.Stream, brief: Brief, given: Draft, doubts: tuple[str, ...] = ()) -> Result:
    def tell(judged: Round) -> None:
        stream.tell("write_update.html", brief=brief, judged=judged)

    return await stream.run(brief, "mend" if given else "write", draft=given, doubts=doubts, on_round=tell)


def _is_worth_keeping(result: Result, given: Draft) -> bool:
    """Return whether a run gave a text, or a verdict on the one that it was given."""
    return bool(result.text) and (result.status != "failed" or draft_of(result) != given)


def _keep(settings: Settings, text: Text) -> Text:
    with connect(settings.store) as database, transaction(database):
        reviews.keep_text(database, text)
    return text
