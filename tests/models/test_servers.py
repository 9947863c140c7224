"""Each server of the table, in each kind of run."""

import pytest

import arbitre
from tests.models.servers import every_server, sound
from tests.offer import BRIEF, GOOD


def servers(*, failing):
    rows = [row for row in every_server() if bool(row.fails) == failing]
    cases = [pytest.param(row.spec.partition(":")[0], row, id=row.name) for row in rows]
    return pytest.mark.parametrize(("provider", "server"), cases, indirect=["provider"])


@pytest.fixture(autouse=True)
def _serving(provider, server):
    provider.answer = lambda seen: server.does(seen, sound(seen))


@arbitre.tool(sensitive=True)
def book() -> str:
    """Books a seat."""
    return "booked"


@servers(failing=False)
def test_a_text_is_written_and_judged_in_two_paid_calls(provider, server, cli):
    result = arbitre.write(BRIEF, model=server.spec, trace="trace.jsonl")
    assert (result.status, result.text, result.usage.calls) == ("accepted", GOOD, 2), result.reason
    assert len(provider.requests) == 2 + server.refusals
    assert cli("replay", "--trace", "trace.jsonl").status == 0
    assert arbitre.write(BRIEF, model=server.spec, judge="critic").status == "accepted"


@servers(failing=False)
def test_the_critic_can_be_asked_again(provider, server):
    def muddled_at_first(seen):
        say = sound(seen)
        say.text = say.text if "could not be used" in seen.user else "It reads well."
        return server.does(seen, say)

    provider.answer = muddled_at_first
    result = arbitre.write(BRIEF, draft=GOOD, model=server.spec)
    assert (result.status, result.usage.calls) == ("accepted", 2), result.reason


@servers(failing=False)
def test_a_conversation_goes_on_through_tools_turns_and_an_approval(server):
    first = arbitre.ask("What is 6 * 7?", model=server.spec)
    assert (first.status, first.text, first.calls[-1].status) == ("answered", "It is done.", "ok"), first.failure
    second = arbitre.ask("Book it.", after=first, tools=[book], model=server.spec)
    assert second.status == "pending", second.failure
    last = arbitre.approve(second.calls[-1].id, tools=[book])
    assert (last.status, last.text, last.usage.calls) == ("answered", "It is done.", 1), last.failure


@servers(failing=False)
def test_the_doctor_passes_it(server, cli):
    ran = cli("doctor", "--call", "--model", server.spec)
    assert ran.status == 0, ran.out


@servers(failing=True)
def test_a_failure_has_its_true_cause_in_a_run_and_at_the_doctor_s(provider, server, cli):
    result = arbitre.write(BRIEF, model=server.spec, trace="trace.jsonl")
    assert (result.failure.kind, len(provider.requests)) == (server.fails, server.attempts + server.refusals)
    assert server.shows in result.reason
    assert cli("replay", "--trace", "trace.jsonl").status == 0
    ran = cli("doctor", "--call", "--model", server.spec)
    assert (ran.status, server.shows in ran.out) == (3, True)
