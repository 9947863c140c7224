import asyncio
import json
import sys
from pathlib import Path

import pytest

import arbitre
from tests.offer import PASS

mcp = pytest.importorskip("mcp", reason="needs the extra 'mcp'")

BRIEF = {"facts": "89 € HT par mois", "language": "fr"}


def called(name, arguments):
    from arbitre.mcp import build

    async def session():
        async with mcp.Client(build(None, "trace.jsonl")) as client:
            return await client.call_tool(name, arguments)

    return asyncio.run(session())


def test_a_client_starts_the_command_and_uses_its_three_tools():
    async def session(errors):
        command = mcp.StdioServerParameters(
            command=sys.executable, args=["-m", "arbitre", "mcp", "--catalogue", "cours.csv"], cwd=Path.cwd()
        )
        async with mcp.Client(mcp.stdio_client(command, errors)) as client:
            return (
                sorted(tool.name for tool in (await client.list_tools()).tools),
                (await client.call_tool("calculate", {"expression": "0,1 + 0,2"})).structured_content,
                (await client.call_tool("find_course", {"topic": "poterie"})).structured_content,
                (await client.call_tool("check", {"text": "89 € HT par mois.", "brief": BRIEF})).structured_content,
            )

    Path("cours.csv").write_text("titre\nPoterie d'été\n", encoding="utf-8")
    with Path("errors.txt").open("w") as errors:
        names, value, courses, verdict = asyncio.run(session(errors))
    assert names == ["calculate", "check", "find_course"]
    assert (value, courses, verdict["passed"]) == ({"result": "0.3"}, {"result": [{"titre": "Poterie d'été"}]}, True)
    assert arbitre.audit("outputs/trace.jsonl").ok
    assert Path("outputs/trace.jsonl").read_text("utf-8").count('"event": "tool"') == 3


def test_a_faulty_draft_is_a_result_with_its_findings():
    result = called("check", {"text": "Seulement 79 € HT par mois.", "brief": BRIEF})
    verdict = json.loads(result.content[0].text)
    assert (result.is_error, verdict["passed"], verdict) == (False, False, result.structured_content)
    assert "79" in verdict["findings"][0]["quote"]


@pytest.mark.parametrize(
    "keys", [dict.fromkeys(("task", "voice", "rubric", "severity", "fields")), {"pass_mark": "4"}, {"facts": 89}]
)
def test_a_brief_may_be_spelt_as_loosely_as_in_python(keys):
    result = called("check", {"text": "Bonjour.", "brief": BRIEF | keys})
    assert not result.is_error, result.content[0].text


@pytest.mark.parametrize(
    ("name", "arguments", "status", "reason"),
    [
        ("delete_file", {"path": "notes.csv"}, "refused", "not a declared tool"),
        ("calculate", {"expression": "1+1", "mode": "eval"}, "refused", "'mode' was unexpected"),
        ("calculate", None, "refused", "required"),
        ("check", {"text": "x", "brief": "brief.yaml"}, "refused", "not of type 'object'"),
        ("check", {"text": "x", "brief": {"facts": ""}}, "error", "facts: missing or empty"),
        ("calculate", {"expression": "1/0"}, "error", "Division by zero"),
    ],
)
def test_a_bad_call_is_an_error_for_the_client_and_an_event_in_the_trace(name, arguments, status, reason):
    result = called(name, arguments)
    events = map(json.loads, Path("trace.jsonl").read_text("utf-8").splitlines())
    assert result.is_error
    assert reason in result.content[0].text
    assert [(event["tool"], event["status"]) for event in events if event["event"] == "tool"] == [(name, status)]


def test_a_trace_that_cannot_be_written_stops_the_server_at_its_start(cli):
    Path("taken").write_text("")
    ran = cli("mcp", "--trace", "taken/trace.jsonl")
    assert (ran.status, ran.out) == (2, "")
    assert "--trace" in ran.err


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_with_a_model_a_client_can_have_a_text_proofread_and_mended(provider):
    from arbitre.mcp import build

    async def session():
        async with mcp.Client(build(None, "trace.jsonl", provider.spec)) as client:
            read = await client.call_tool("proofread", {"text": "89 € HT par mois.", "brief": BRIEF})
            mended = await client.call_tool("write", {"draft": "79 € HT par mois.", "brief": BRIEF})
            return read.structured_content, mended.structured_content

    provider.says(PASS, "89 € HT par mois.", PASS)
    read, mended = asyncio.run(session())
    assert (read["sentences"][0]["status"], mended["text"]) == ("supported", "89 € HT par mois.")
    assert arbitre.audit("trace.jsonl").problems == ()


def test_a_list_may_be_given_as_its_points():
    brief = BRIEF | {"fields": {"points": {"items": 2}}}
    result = called("check", {"text": {"points": ["89 € HT par mois", "Simple"]}, "brief": brief})
    assert result.structured_content["passed"]
