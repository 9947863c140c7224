"""What must hold within one run: order, outcomes, admissions, and results that come out the same again."""

import json
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Any

from arbitre import checks, sampling, upkeep
from arbitre.brief import Brief
from arbitre.checks.answer import Grounds
from arbitre.errors import ArbitreError
from arbitre.languages.messages import message
from arbitre.serialize import dumps, to_json
from arbitre.tools import validation
from arbitre.tools.calculator import calculate
from arbitre.tools.gate import calls_of
from arbitre.tools.tool import Call, undone
from arbitre.trace.reader import Recorded
from arbitre.verdict import Fact, Sentence, Verdict

_PLACE = ("rule", "severity", "field", "start", "end")


@dataclass
class Tally:
    forbidden_tools: int = 0
    invalid_arguments: int = 0
    refused: int = 0
    not_recomputed: int = 0


class RunAudit:
    """`read` takes the run's events in order, and says what is wrong with each, if anything."""

    def __init__(self, tally: Tally, sign_offs: dict[str, str]) -> None:
        """`sign_offs` has the reviewer of each run that has signed off so far in the trace, and gains this run's."""
        self._tally, self._sign_offs = tally, sign_offs
        self._seq = 0
        self._start: Recorded = {}
        self._brief: Brief | None = None
        self._tools: dict[str, Recorded] = {}
        self._awaits_reply = False
        self._approved: set[str] = set()
        self._running: dict[str, Recorded] = {}
        self._settled: list[Recorded] = []
        """An assistant's events that tell what became of its calls."""
        self._verdict: Recorded = {}
        self._decision: Recorded = {}
        self._updated: object = None

    def read(self, event: Recorded) -> str | None:
        expected, self._seq = self._seq, event["seq"] + 1
        try:
            problem: str | None = getattr(self, f"_on_{event['event']}", lambda _: None)(event)
        except (LookupError, TypeError, AttributeError, ValueError, ArithmeticError, ArbitreError) as error:
            said = message("audit.unchecked", event=event["event"][:40], kind=type(error).__name__, error=error)
            problem = said[:300]
        if event["seq"] != expected or (expected == 0) != (event["event"] == "start"):
            return message("audit.out_of_order", run=event["run"][:40], found=event["seq"], expected=expected)
        return problem

    def _on_start(self, event: Recorded) -> None:
        self._start = event
        self._on_declare(event)

    def _on_declare(self, event: Recorded) -> None:
        self._tools |= {tool["name"]: tool for tool in event.get("tools", ())}

    def _on_request(self, _: Recorded) -> str | None:
        unanswered, self._awaits_reply = self._awaits_reply, True
        return message("audit.unanswered") if unanswered else None

    def _on_reply(self, _: Recorded) -> str | None:
        asked, self._awaits_reply = self._awaits_reply, False
        return None if asked else message("audit.unasked")

    def _on_failure(self, _: Recorded) -> None:
        self._awaits_reply = False

    def _on_approval(self, event: Recorded) -> None:
        self._settled.append(event)
        if event["decision"] == "approved":
            self._approved.add(event["id"])

    def _on_call(self, event: Recorded) -> str | None:
        self._running[event["id"]] = event
        return self._admission(event)

    def _on_tool(self, event: Recorded) -> str | None:
        started = self._running.pop(event["id"], None)
        if "repeats" in event and event["status"] == "ok" and not started:
            same = (one for one in self._calls() if one["id"] == event["repeats"] and one["status"] == "ok")
            is_same = any(all(one[key] == event[key] for key in ("tool", "arguments", "result")) for one in same)
            return None if is_same else message("audit.unannounced", tool=event["tool"])
        if self._start["job"] == "ask":
            self._settled.append(event)
        if event["status"] in ("refused", "pending"):
            self._tally.refused += event["status"] == "refused"
            return message("audit.ran_unrecorded") if started else None
        if not started or any(started[key] != event[key] for key in ("tool", "arguments")):
            return self._admission(event) or message("audit.unannounced", tool=event["tool"])
        if event["status"] != "ok" or self._start["job"] == "adk":
            return None
        # A user's own tool of either name may take other arguments.
        redo = {("calculate", "expression"): self._calculation, ("check", "brief", "text"): self._check}
        again = redo.get((event["tool"], *sorted(event["arguments"])))
        return again(event) if again and self._may_recompute() else None

    def _on_verdict(self, event: Recorded) -> str | None:
        self._verdict = event
        return _disagreement(event, self._recomputed(event)) if self._may_recompute() else None

    def _on_decision(self, event: Recorded) -> None:
        self._decision = event

    def _on_change(self, event: Recorded) -> str | None:
        if not self._may_recompute():
            return None
        start = self._start
        self._brief = Brief(**start["brief"])
        account = [
            Sentence(**one | {"facts": tuple(Fact(**fact) for fact in one["facts"])}) for one in start["sentences"]
        ]
        update = upkeep.update(start["draft"], account, Brief(**start["before"]), self._brief, by_hand=start["by_hand"])
        self._updated = update.draft
        now = [update.kind, to_json(update.swaps), [sentence.text for sentence in update.doubted]]
        return None if [event[key] for key in ("kind", "swaps", "doubted")] == now else message("audit.other_change")

    def _on_sign_off(self, event: Recorded) -> str | None:
        self._sign_offs[event["run"]] = event.get("reviewer", "")
        waived = [waiver["finding"] for waiver in event["waivers"] if waiver["reason"]]
        errors = [finding for finding in self._verdict["findings"] if finding["severity"] == "error"]
        return None if all(error in waived for error in errors) else message("audit.not_waived")

    def _on_sample(self, event: Recorded) -> str | None:
        population, read = event["population"], event["read"]
        keys = [text["key"] for text in (*read, *event["signed"])]
        if not event["reviewer"] or len(set(keys)) != len(keys) or len(keys) > population:
            return message("audit.uncovered")
        # A sign-off that is not here may be in a trace that was put away, so the audit only counts those.
        cited = [(text.get("run"), text.get("reviewer")) for text in read if not text["wrong"]]
        if not all(run and self._sign_offs.get(run, name) == name for run, name in cited):
            return message("audit.sample_unsigned")
        needed = sampling.size(population, sum(text["wrong"] for text in read))
        if len(read) < needed or event["at_most"] != sampling.bound(population):
            return message("audit.small_sample", needed=needed, read=len(read))
        return None

    def _on_end(self, event: Recorded) -> str | None:
        if event["status"] == "interrupted":
            return None
        if self._awaits_reply or self._running:
            return message("audit.open_request") if self._awaits_reply else message("audit.open_call")
        if self._start["job"] == "update" and self._start["checks"] == checks.VERSION:
            texts = [one.get("fields") or one.get("text") for one in (self._verdict, event)]
            return None if texts == [self._updated] * 2 else message("audit.other_text")
        if self._start["job"] == "ask" and event["status"] in ("answered", "asked"):
            return self._answer(event)
        return self._acceptance(event) if (self._start["job"], event["status"]) == ("write", "accepted") else None

    def _admission(self, event: Recorded) -> str | None:
        tools, name = self._tools, event["tool"]
        if name not in tools or (tools[name]["sensitive"] and event["id"] not in self._approved):
            self._tally.forbidden_tools += 1
            return message("audit.unapproved" if name in tools else "audit.undeclared", name=name)
        call = (name, event["arguments"], {name: _schema(name, dumps(tools[name]["schema"]))})
        reason = validation.refusal(*call)
        # Under another version of the checks, a call is at fault only if the first gate would have refused it too.
        if reason and (validation.refusal(*call, first_gate=True) or self._may_recompute()):
            self._tally.invalid_arguments += 1
            return message("audit.ran", name=name, reason=reason)
        return None

    def _check(self, event: Recorded) -> str | None:
        return _disagreement(
            event["result"], checks.check(event["arguments"]["text"], Brief(**event["arguments"]["brief"]))
        )

    def _calculation(self, event: Recorded) -> str | None:
        try:
            value = calculate(event["arguments"]["expression"])
        except ArbitreError:
            return None
        return None if Decimal(str(event["result"])) == value else message("audit.other_value", value=value)

    def _recomputed(self, event: Recorded) -> Verdict:
        if self._start["job"] == "ask":
            return Grounds.of(self._start, self._calls()).check(event["text"])
        self._brief = self._brief or Brief(**self._start["brief"])
        return checks.check(event.get("fields") or event["text"], self._brief)

    def _calls(self) -> list[dict[str, Any]]:
        return calls_of([self._start, *self._settled])

    def _answer(self, end: Recorded) -> str | None:
        grounds = Grounds.of(self._start, self._calls())
        has_result = any(call["status"] == "ok" for call in grounds.calls)
        if self._decision["words"] == "plain":
            return None if has_result or end["status"] == "asked" else message("audit.unfounded")
        text = self._verdict.get("text", "")
        if not has_result and self._may_recompute() and grounds.status_of(text) != end["status"]:
            return message("audit.unfounded")
        if self._start["checks"] == checks.VERSION and undone(
            Call(**call) for call in (*grounds.earlier, *grounds.calls)
        ):
            return message("audit.told_as_done")
        # Python adds lines of its own after the model's.
        is_passed = self._verdict.get("passed") and f"{end['text']}\n".startswith(f"{text}\n")
        return None if is_passed else message("audit.other_answer")

    def _acceptance(self, end: Recorded) -> str | None:
        key = "fields" if end["fields"] else "text"
        if not self._verdict.get("passed") or self._verdict.get(key) != end[key]:
            return message("audit.unpassed")
        said = self._decision["evaluation"] if self._decision.get("round") == self._verdict["round"] else None
        mark = self._start["brief"]["pass_mark"]
        is_scored = self._start.get("purpose") != "proofread"
        if not said or (is_scored and not (said["approved"] or min(said["scores"].values(), default=0) >= mark)):
            return message("audit.unsatisfied")
        statuses = {sentence["status"] for sentence in self._decision.get("sentences", ())}
        if self._start.get("account") and (not statuses or "unread" in statuses):
            return message("audit.unaccounted")
        refuses = self._start["brief"].get("severity", {}).get("claim", "error") == "error"
        is_faulted = refuses and statuses & {"contradicted", "unsupported"}
        return message("audit.refused_sentence") if is_faulted else None

    def _may_recompute(self) -> bool:
        """Return whether the run had today's checks, and count one result as not recomputed if it had others."""
        same: bool = self._start["checks"] == checks.VERSION
        self._tally.not_recomputed += not same
        return same


@lru_cache(maxsize=256)
def _schema(name: str, text: str) -> validation.Schema:
    """Return a recorded schema once it is known to be sound. Most runs of a trace record the same ones."""
    return validation.checked(json.loads(text), name=name)


def _disagreement(recorded: Recorded, verdict: Verdict) -> str | None:
    """Return a problem if the two verdicts differ. Their messages are not compared, as those may be reworded."""
    then = [[finding[key] for key in _PLACE] for finding in recorded["findings"]]
    now = [[getattr(finding, key) for key in _PLACE] for finding in verdict.findings]
    return None if (recorded["passed"], then) == (verdict.passed, now) else message("audit.other_verdict")
