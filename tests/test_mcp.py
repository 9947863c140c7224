import asyncio
import json
import os
import sys
from pathlib import Path

import jsonschema
import pytest

import arbitre
from tests.offer import PASS
from tests.provider import Say

mcp = pytest.importorskip("mcp", reason="needs the extra 'mcp'")

BRIEF = {"facts": "89 € HT par mois", "language": "fr"}


def called(name, arguments, model=None):
    from arbitre.mcp import build

    async def session():
        async with mcp.Client(build(None, "trace.jsonl", model)) as client:
            return await client.call_tool(name, arguments)

    return asyncio.run(session())


def schemas(catalogue=None):
    from arbitre.mcp import build

    async def session():
        async with mcp.Client(build(catalogue, None, "builtin")) as client:
            return {tool.name: tool.input_schema for tool in (await client.list_tools()).tools}

    return asyncio.run(session())


def untyped(schema, place):
    """Yield each place that has neither one type nor a choice of them. A list must type its items."""
    if not isinstance(schema.get("type"), str) and "anyOf" not in schema:
        yield place
    inner = {**schema.get("properties", {}), **dict(enumerate(schema.get("anyOf", ())))}
    if schema.get("type") == "array":
        inner["items"] = schema.get("items", {})
    if isinstance(schema.get("additionalProperties"), dict):
        inner["*"] = schema["additionalProperties"]
    for name, one in inner.items():
        yield from untyped(one, f"{place}.{name}")


@pytest.mark.parametrize("catalogue", [None, "cours.csv"])
def test_every_argument_of_every_tool_has_a_type(catalogue):
    """Claude Code sends an untyped one as a string: anthropics/claude-code#82652."""
    Path("cours.csv").write_text("titre,prix,début,niveau\nPoterie,89 €,2027-03-01,débutant\n", encoding="utf-8")
    found = {name: list(untyped(schema, name)) for name, schema in schemas(catalogue).items()}
    assert found == {name: [] for name in ("calculate", "find_course", "check", "proofread", "write")}


@pytest.mark.parametrize(
    "keys",
    [
        {"facts": {"prix": "89 €", "postes": {"min": 5}}, "task": "Offre", "voice": "Sobre", "version": 1},
        {"facts": ["89 €", {"postes": 5}], "must_avoid": "gratuit, offert", "format": "markdown"},
        {"rubric": {"clarté": "Claire"}, "pass_mark": 3, "severity": {"figure": "warning"}, "words": [1, 9]},
        {"must_include": ["mois", ["HT", "TTC"]], "must_avoid": ["gratuit"], "characters": [0, 90]},
        {"fields": {"titre": {"characters": [0, 30], "must_include": ["mois"], "must_avoid": "a, b"}}},
    ],
)
def test_a_brief_as_the_manual_spells_it_fits_the_types_and_is_checked(keys):
    arguments = {"text": {"titre": "Par mois"} if "fields" in keys else "Par mois", "brief": BRIEF | keys}
    jsonschema.validate(arguments, schemas()["check"])
    result = called("check", arguments)
    assert not result.is_error, result.content[0].text


def test_an_unknown_tool_and_a_fault_of_the_server_are_errors_of_the_protocol():
    def spoil_the_trace():
        Path("trace.jsonl").rename("kept.jsonl")
        Path("trace.jsonl").mkdir()

    async def error_of(client, name):
        with pytest.raises(mcp.MCPError) as raised:
            await client.call_tool(name, {"expression": "1+1"})
        return raised.value

    async def session(errors):
        command = mcp.StdioServerParameters(
            command=sys.executable, args=["-m", "arbitre", "mcp", "--trace", "trace.jsonl"], env=dict(os.environ)
        )
        async with mcp.Client(mcp.stdio_client(command, errors)) as client:
            unknown = await error_of(client, "delete_file")
            spoil_the_trace()
            return unknown, await error_of(client, "calculate")

    with Path("errors.txt").open("w") as errors:
        unknown, unwritable = asyncio.run(session(errors))
    assert (unknown.code, "'delete_file' is not a declared tool" in unknown.message) == (-32602, True)
    assert (unwritable.code, "trace.jsonl" in unwritable.message) == (-32603, True)
    found = arbitre.audit("kept.jsonl")
    assert (found.ok, found.refused, Path("errors.txt").read_text()) == (True, 1, "")


@pytest.mark.parametrize("provider", ["openai"], indirect=True)
def test_a_model_s_failure_is_an_error_that_keeps_the_draft(provider):
    provider.says("89 € HT par mois.", Say(status=401))
    result = called("write", {"brief": BRIEF}, provider.spec)
    assert (result.is_error, result.structured_content["text"]) == (True, "89 € HT par mois.")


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


def test_a_search_says_how_many_courses_matched_beyond_those_that_it_gives():
    rows, notes = (json.loads(part.text) for part in called("find_course", {"limit": 2}).content)
    assert (len(rows), notes["matched"], notes["titles"], notes["sample"]) == (2, 60, 60, True)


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
        ("calculate", {"expression": "1+1", "mode": "eval"}, "refused", "'mode' was unexpected"),
        ("calculate", None, "refused", "required"),
        ("check", {"text": "x", "brief": "brief.yaml"}, "refused", "not of type 'object'"),
        ("check", {"text": "x", "brief": {"facts": ""}}, "error", "facts: missing or empty"),
        ("check", {"text": "x", "brief": BRIEF | {"words": [9]}}, "error", "words: "),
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
