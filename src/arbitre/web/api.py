"""The public routes. Each returns the object that its command prints with `--json`."""

from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Response, Security
from fastapi.security import HTTPBearer
from pydantic import BaseModel, Field, WithJsonSchema

from arbitre import checks
from arbitre.assistant.result import Answer
from arbitre.brief import Brief
from arbitre.brief.schema import SCHEMA
from arbitre.errors import ModelFailedError
from arbitre.verdict import Evidence, Finding, Sentence
from arbitre.web.bodies import Body, JsonRoute, reply
from arbitre.web.jobs import JobsDep
from arbitre.workshop.result import Result

BriefKeys = Annotated[dict[str, Any], WithJsonSchema(SCHEMA)]
Text = str | dict[str, str | list[str]]


class CheckRequest(Body):
    text: Text = Field(description="With a brief that has fields, each field's text by its name.")
    brief: BriefKeys


class WriteRequest(Body):
    brief: BriefKeys
    draft: Text | None = Field(None, description="A text to mend, in place of writing a new one.")


class AskRequest(Body):
    question: str = Field(examples=["What is the average of 12, 15 and 18?"])
    after: str | None = Field(None, description="The `run` of an answer that this server gave, to go on from it.")


# Pydantic would describe `arbitre.Verdict` without `passed`, which its constructor does not take.
class Verdict(BaseModel):
    """The findings, the evidence and the sentences of one text."""

    passed: bool = Field(description="No finding is an error.")
    findings: list[Finding]
    evidence: list[Evidence]
    sentences: list[Sentence]


class Problem(BaseModel):
    detail: str = Field(description="The cause and the fix.")


_PROBLEMS = {
    400: "The body is not valid JSON.",
    401: "The server has a token, and the request does not.",
    403: "The Host or the Origin is foreign.",
    413: "The body is too large.",
    415: "The Content-Type is not application/json.",
    422: "A key is missing, unknown or wrong, or no text can meet the brief.",
    500: "The server cannot use its trace, its store or another of its files.",
}
_BUSY: dict[int | str, dict[str, Any]] = {
    429: {"model": Problem, "description": "Too many jobs are running."},
    503: {"model": Problem, "description": "The server is stopping."},
}

router = APIRouter(
    prefix="/api",
    route_class=JsonRoute,
    responses={status: {"model": Problem, "description": text} for status, text in _PROBLEMS.items()},
    # This only describes too: the guards enforce it.
    dependencies=[Security(HTTPBearer(auto_error=False, description="Needed when the server has a token."))],
    generate_unique_id_function=lambda route: route.name,
)


@router.post("/check", response_model=Verdict)
def check(body: CheckRequest) -> Response:
    """Hold a text against its brief. No model is called. A text with errors is a 200 whose `passed` is false."""
    return reply(checks.check(body.text, Brief(**body.brief)))


@router.post(
    "/proofread",
    response_model=Verdict,
    responses=_BUSY | {502: {"model": Problem, "description": "The model failed."}},
)
def proofread(body: CheckRequest, jobs: JobsDep) -> Response:
    """Run the checks and then, if they pass, have the server's critic account for each sentence."""
    brief = Brief(**body.brief)
    try:
        return reply(jobs.run(lambda: jobs.proofread(body.text, brief)))
    except ModelFailedError as error:
        raise HTTPException(502, str(error)) from None


@router.post("/write", response_model=Result, responses=_BUSY)
def write(body: WriteRequest, jobs: JobsDep) -> Response:
    """Write a text from a brief, and have it judged. Only a result whose `status` is `accepted` is fit to publish."""
    brief = Brief(**body.brief)
    return reply(jobs.run(lambda: jobs.write(brief, draft=body.draft)))


@router.post("/ask", response_model=Answer, responses=_BUSY)
def ask(body: AskRequest, jobs: JobsDep) -> Response:
    """Answer a question from the server's tools. A `pending` call is settled on the page, or by `arbitre approve`."""
    return reply(jobs.wait(jobs.ask(body.question, after=body.after)))
