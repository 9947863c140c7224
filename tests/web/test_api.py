import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import pytest

from arbitre.brief import KEYS, saved
from arbitre.brief.brief import CIRCUMSTANCES
from tests.offer import BRIEF, GOOD, PASS, events, faulty, script
from tests.provider import KEY, Say

KEYS_OF_BRIEF = saved(BRIEF)
REQUESTS = {
    "/api/check": {"text": faulty(98), "brief": KEYS_OF_BRIEF},
    "/api/write": {"brief": KEYS_OF_BRIEF, "draft": None},
    "/api/ask": {"question": "What is 6 * 7?", "after": None},
}
on_one_client = pytest.mark.parametrize("provider", ["openai"], indirect=True)


def without_ids(value):
    if isinstance(value, dict):
        return {key: without_ids(item) for key, item in value.items() if key not in ("run", "id")}
    return [without_ids(item) for item in value] if isinstance(value, list) else value


def test_check_returns_what_the_command_prints(client, cli):
    Path("brief.json").write_text(json.dumps(KEYS_OF_BRIEF))
    Path("text.txt").write_text(faulty(98), encoding="utf-8")
    verdict = client.post("/api/check", json=REQUESTS["/api/check"]).json()
    assert verdict == json.loads(cli("check", "text.txt", "--brief", "brief.json", "--json").out)
    assert (verdict["passed"], verdict["findings"][0]["rule"]) == (False, "figure")


def test_check_takes_a_text_for_each_field(client):
    brief = {"facts": "A kettle for £89", "fields": {"title": {}, "body": {}}}
    verdict = client.post("/api/check", json={"text": {"title": "A kettle", "body": "Only £12"}, "brief": brief}).json()
    assert [finding["field"] for finding in verdict["findings"]] == ["body"]


def test_write_returns_what_the_command_prints(serve, cli):
    model = script(writer=[faulty(98)], reviser=[GOOD], critic=[PASS])
    Path("brief.json").write_text(json.dumps(KEYS_OF_BRIEF))
    printed = json.loads(cli("write", "brief.json", "--model", model, "--json").out)
    result = serve(model=model).post("/api/write", json=REQUESTS["/api/write"]).json()
    assert without_ids(result) == without_ids(printed)
    assert (result["status"], result["text"], result["rounds"]) == ("accepted", GOOD, 2)
    assert {event["run"] for event in events()} == {result["run"]}


def test_ask_returns_what_the_command_prints(client, cli):
    answer = client.post("/api/ask", json=REQUESTS["/api/ask"]).json()
    assert without_ids(answer) == without_ids(json.loads(cli("ask", "What is 6 * 7?", "--json").out))
    assert answer["calls"][0]["result"] == "42"


def test_ask_searches_the_servers_catalogue(serve):
    Path("courses.csv").write_text("title,price\nBeekeeping,120\nPottery,90\n")
    answer = serve(catalogue=Path("courses.csv")).post("/api/ask", json={"question": "A course on pottery?"}).json()
    assert answer["calls"][0]["result"] == [{"title": "Pottery", "price": "90"}]


@pytest.mark.parametrize("route", REQUESTS)
def test_the_description_fits_each_request_and_its_reply(client, route):
    description = client.get("/openapi.json").json()
    operation = description["paths"][route]["post"]
    reply = client.post(route, json=REQUESTS[route]).json()
    for part, value in ((operation["requestBody"], REQUESTS[route]), (operation["responses"]["200"], reply)):
        schema = part["content"]["application/json"]["schema"]
        jsonschema.validate(value, schema | {"components": description["components"]})
        assert description["components"]["schemas"][schema["$ref"].rpartition("/")[2]]["properties"].keys() == set(
            value
        )


def test_the_description_holds_the_public_routes_and_every_key_of_a_brief(client):
    description = client.get("/openapi.json").json()
    assert description["paths"].keys() == {*REQUESTS, "/api/proofread"}
    described = description["components"]["schemas"]["WriteRequest"]["properties"]["brief"]["properties"]
    assert described.keys() == set(KEYS) - set(CIRCUMSTANCES)
    assert [client.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]


@pytest.mark.parametrize("route", REQUESTS)
def test_a_request_cannot_choose_a_model_or_a_file(client, route):
    for key in ("model", "writer_model", "base_url", "tools", "catalogue", "trace", "store", "max_rounds"):
        response = client.post(route, json=REQUESTS[route] | {key: "elsewhere"})
        assert (response.status_code, response.json()["detail"].partition(".")[0]) == (422, f"Unknown key {key!r}")
    assert not Path("trace.jsonl").exists()


def test_a_brief_is_never_a_path(client):
    Path("brief.txt").write_text("£89 a month")
    response = client.post("/api/write", json={"brief": "brief.txt"})
    assert response.status_code == 422
    assert "A path is never read" in response.json()["detail"]


@pytest.mark.parametrize(
    ("route", "body", "status", "said"),
    [
        ("check", "{", 400, "not valid JSON"),
        ("check", "[" * 100_000, 400, "nested"),
        ("check", '{"text": "a", "text": "b"}', 400, "'text' appears twice"),
        ("check", b"\0\1\2\3\0\0\0\0", 400, "not a text"),
        ("check", "", 422, "must be a JSON object"),
        ("check", "[]", 422, "must be a JSON object"),
        ("check", '{"text": "a"}', 422, "'brief' is missing"),
        ("check", '{"text": 5, "brief": {"facts": "a"}}', 422, "text: expected a string"),
        ("check", '{"text": {"a": "b"}, "brief": {"facts": "a"}}', 422, "has no fields"),
        ("check", '{"text": "a", "brief": {}}', 422, "facts: missing"),
        ("check", '{"text": "a", "brief": {"facts": "a", "wrods": [1, 2]}}', 422, "Did you mean 'words'?"),
        ("check", '{"text": "a", "brief": {"facts": "a", "self": 1}}', 422, "unknown key 'self'"),
        ("check", '{"text": "a", "brief": {"facts": {"price": Infinity}}}', 422, "is no fact"),
        ("check", json.dumps({"text": "a" * 200_001, "brief": {"facts": "a"}}), 422, "200,000 characters"),
        ("write", '{"brief": {"facts": "a", "model": "openai:x"}}', 422, "unknown key 'model'"),
        ("write", '{"brief": {"facts": "a", "must_include": "x", "must_avoid": "x"}}', 422, "Remove one"),
        ("ask", '{"question": " "}', 422, "question is empty"),
        ("ask", '{"question": null}', 422, "question: Input should be a valid string"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_is_named(client, route, body, status, said):
    response = client.post(f"/api/{route}", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status
    assert said in response.json()["detail"]


def test_half_a_surrogate_pair_is_survived(client):
    body = r'{"text": "Only £12 \ud83d", "brief": {"facts": "£89 \ud83d"}}'
    response = client.post("/api/check", content=body, headers={"Content-Type": "application/json"})
    assert response.json()["passed"] is False


def test_a_body_must_say_that_it_is_json(client):
    response = client.post("/api/ask", content='{"question": "1 + 1"}', headers={"Content-Type": "text/plain"})
    assert response.status_code == 415


def test_a_trace_that_cannot_be_written_is_the_servers_fault(serve):
    Path("taken").mkdir()
    response = serve(trace=Path("taken")).post("/api/ask", json=REQUESTS["/api/ask"])
    assert response.status_code == 500
    assert "the trace cannot be written" in response.json()["detail"]


def test_a_models_failure_is_a_result_that_holds_no_key(serve, provider):
    provider.says(Say(status=401, text=f"{KEY} is wrong"))
    response = serve(model=provider.spec).post("/api/write", json=REQUESTS["/api/write"])
    assert (response.status_code, response.json()["status"], response.json()["failure"]["kind"]) == (
        200,
        "failed",
        "auth",
    )
    assert KEY not in response.text


@on_one_client
def test_jobs_past_the_limit_are_refused_until_one_ends(serve, provider, held):
    client = serve(model=provider.spec, max_jobs=1)
    with ThreadPoolExecutor() as pool:
        first = pool.submit(client.post, "/api/write", json=REQUESTS["/api/write"])
        assert held.asked.wait(30)
        refused = [client.post(route, json=REQUESTS[route]) for route in ("/api/write", "/api/ask")]
        checked = client.post("/api/check", json=REQUESTS["/api/check"])
        held.release()
    assert [(one.status_code, one.headers["Retry-After"]) for one in refused] == [(429, "5")] * 2
    assert (checked.status_code, first.result().json()["status"], len(provider.requests)) == (200, "accepted", 2)
    assert client.post("/api/write", json=REQUESTS["/api/write"]).status_code == 200


@on_one_client
def test_a_text_is_proofread_or_mended_by_the_servers_model(serve, provider):
    client = serve(model=provider.spec)
    provider.says(PASS, GOOD, PASS, Say(status=401))
    read = client.post("/api/proofread", json={"text": GOOD, "brief": KEYS_OF_BRIEF}).json()
    assert (read["passed"], read["sentences"][0]["status"]) == (True, "supported")
    mended = client.post("/api/write", json={"draft": faulty(98), "brief": KEYS_OF_BRIEF}).json()
    assert [one["text"] for one in mended["history"]] == [faulty(98), GOOD]
    assert client.post("/api/proofread", json={"text": GOOD, "brief": KEYS_OF_BRIEF}).status_code == 502


def test_a_server_with_no_model_cannot_proofread(client):
    response = client.post("/api/proofread", json={"text": GOOD, "brief": KEYS_OF_BRIEF})
    assert (response.status_code, "only a language model" in response.text) == (422, True)


def test_a_list_may_be_given_as_its_points(client):
    brief = {"facts": "Nimbus, £89", "fields": {"points": {"items": 2}}}
    assert client.post("/api/check", json={"text": {"points": ["Nimbus", "£89"]}, "brief": brief}).json()["passed"]
