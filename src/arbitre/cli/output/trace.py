"""A recorded run, drawn for a person."""

from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text
from rich.tree import Tree

from arbitre.cli.terminal import safe
from arbitre.diff import changes
from arbitre.errors import UsageError
from arbitre.languages.messages import message
from arbitre.serialize import dumps
from arbitre.trace.reader import Line, Recorded

_GOOD = ("accepted", "answered", "asked", "ok", "approved", "kept", "figures", "signed_off")
_LONGEST = 300
_KEPT_WORDS = 6
_HEAD = ("v", "run", "seq", "time", "event", "hash")


def draw(events: Sequence[Recorded]) -> Tree:
    start = events[0]
    drawing = _Drawing(Tree(_line(message("command.run", run=start["run"]), f"{_job(start)} · {_when(start)}", "bold")))
    try:
        for event in events:
            getattr(drawing, f"on_{event['event']}", drawing.other)(event)
    except (LookupError, TypeError, AttributeError):
        raise UsageError(message("trace.damaged_run", run=start["run"])) from None
    if events[-1]["event"] != "end":
        drawing.root.add(_line(message("command.labels.interrupted"), message("command.no_end"), "yellow"))
    return drawing.root


def summaries(trace: Iterable[Line]) -> Iterator[dict[str, str]]:
    """Yield a summary of each run, as it ends."""
    open_runs: dict[str, dict[str, str]] = {}
    for event in (line.event for line in trace if line.event):
        if event["event"] == "start":
            open_runs[event["run"]] = {
                "run": event["run"],
                "time": _when(event),
                "job": _job(event),
                "status": "interrupted",
                "about": _short(_subject(event), 60),
            }
        elif event["event"] == "end" and event["run"] in open_runs:
            yield open_runs.pop(event["run"]) | {"status": str(event.get("status"))}
    yield from open_runs.values()


class _Drawing:
    def __init__(self, root: Tree) -> None:
        self.root = root
        self._branch = root
        self._in_rounds = False
        self._rounds = 0
        self._model = ""
        self._drafts: dict[str, str] = {}

    def on_start(self, event: Recorded) -> None:
        self._in_rounds = event["job"] == "write"
        if subject := _subject(event):
            self.root.add(_line("question" if "question" in event else "brief", _short(subject)))
        if "tools" in event:
            self.root.add(_line(message("command.labels.tools"), ", ".join(tool["name"] for tool in event["tools"])))
        if event["job"] == "update":
            self._drafts = {"text": event["draft"]} if isinstance(event["draft"], str) else dict(event["draft"])
        if event.get("earlier"):
            self.root.add(_line("after", ", ".join(turn["run"] for turn in event["earlier"])))
        if event.get("resumes"):
            self.root.add(_line(message("command.labels.resumes"), event["resumes"]))

    def on_request(self, event: Recorded) -> None:
        self._model = event["model"]

    def on_reply(self, event: Recorded) -> None:
        read, written = event["tokens"][0], event["tokens"][1]
        tokens = message("command.tokens", read=read, written=written) if read or written else ""
        self._here().add(_line(event["role"], self._model + tokens, "dim"))

    def on_failure(self, event: Recorded) -> None:
        after = "" if event["final"] else message("command.asked_again")
        self._here().add(_line(f"{event['role']} {event['kind']}{after}", event["detail"], "red"))

    def on_verdict(self, event: Recorded) -> None:
        for name, text in (event.get("fields") or {"text": event["text"]}).items():
            before, self._drafts[name] = self._drafts.get(name), text
            self._here().add(_line(name, text) if before is None else _line(name, "") + _marked(before, text))
        checks = self._here().add(
            _line(
                message("command.labels.checks"),
                message("command.labels.passed" if event["passed"] else "command.labels.failed"),
            )
        )
        for finding in event["findings"]:
            style = "red" if finding["severity"] == "error" else "yellow"
            checks.add(_line(f"{finding['severity']} {finding['rule']}", finding["message"], style))

    def on_change(self, event: Recorded) -> None:
        change = self.root.add(_line(message("command.labels.changed"), _short(", ".join(event["facts"]))))
        for swap in event["swaps"]:
            change.add(_line(message("command.labels.figure"), f"{swap['old']} → {swap['new']}"))
        for sentence in event["doubted"]:
            change.add(_line(message("command.in_doubt"), _short(sentence), "yellow"))

    def on_decision(self, event: Recorded) -> None:
        for sentence in event.get("sentences", ()):
            style = "red" if sentence["status"] in ("contradicted", "unsupported") else "cyan"
            read = self._here().add(_line(sentence["status"], _short(sentence["text"]), style))
            for fact in sentence["facts"]:
                read.add(_line(message("command.labels.fact"), _short(fact["quote"]), "dim"))
        if scores := (event.get("evaluation") or {}).get("scores"):
            self._here().add(
                _line(
                    message("command.labels.scores"), ", ".join(f"{name} {score}/5" for name, score in scores.items())
                )
            )
        decision = self._here().add(_line(message("command.labels.decision"), event["decision"]))
        for instruction in event.get("instructions", ()):
            decision.add(Text(safe(instruction)))
        self._branch = self.root

    def on_sample(self, event: Recorded) -> None:
        shown = message("command.sample", at_most=event["at_most"], population=event["population"])
        self.root.add(_line(message("command.labels.sample"), shown))
        groups: dict[tuple[str, str], list[int]] = {}
        for text in event["read"]:
            label = message("command.labels.read_wrong" if text["wrong"] else "command.labels.read_right")
            groups.setdefault((label, text.get("reviewer", "")), []).extend(text["rows"])
        signed = (message("command.labels.sampled"), event["reviewer"])
        groups[signed] = [row for text in event["signed"] for row in text["rows"]]
        for names, rows in groups.items():
            listed = message("command.sample_rows", count=len(rows), rows=", ".join(map(str, sorted(rows))))
            self.root.add(_line(" · ".join(filter(None, names)), _short(listed)))

    def on_call(self, event: Recorded) -> None:
        self._here().add(_line(message("command.labels.call"), f"{event['tool']} {_short(dumps(event['arguments']))}"))

    def on_tool(self, event: Recorded) -> None:
        outcome = _short(dumps(event["result"]) if event["status"] == "ok" else event["reason"])
        if event["status"] in ("refused", "pending"):
            outcome = f"{event['tool']} {_short(dumps(event['arguments']))}: {outcome}"
        self._here().add(_status(event["status"], outcome))

    def on_end(self, event: Recorded) -> None:
        shown = event.get("reason") or ("" if event.get("text") in self._drafts.values() else event.get("text"))
        self.root.add(_status(event["status"], "" if event.get("fields") and not event.get("reason") else shown or ""))

    def other(self, event: Recorded) -> None:
        self._here().add(_line(event["event"], _short(dumps({k: v for k, v in event.items() if k not in _HEAD}))))

    def _here(self) -> Tree:
        if self._in_rounds and self._branch is self.root:
            self._rounds += 1
            self._branch = self.root.add(Text(message("command.round", number=self._rounds), "bold"))
        return self._branch


def _marked(before: str, after: str) -> Text:
    """Return the changes as `git diff --word-diff` writes them, so that they read without colour too."""
    marked = Text()
    for kind, words in changes(before, after):
        if kind == "kept" and len(words) > 2 * _KEPT_WORDS:
            words = [*words[:_KEPT_WORDS], "…", *words[-_KEPT_WORDS:]]
        form, style = {"kept": ("{} ", ""), "removed": ("[-{}-] ", "red"), "added": ("{{+{}+}} ", "green")}[kind]
        marked.append(form.format(safe(" ".join(words))), style)
    return marked


def _job(start: Recorded) -> str:
    return str(start.get("purpose") or start.get("job"))


def _subject(start: Recorded) -> str:
    brief = start.get("brief")
    subject = brief.get("task") or brief.get("facts") if isinstance(brief, dict) else start.get("question")
    return subject if isinstance(subject, str) else dumps(subject) if subject else ""


def _status(status: str, text: str) -> Text:
    return _line(status, text, "bold green" if status in _GOOD else "bold red")


def _line(label: str, text: str, style: str = "cyan") -> Text:
    return Text.assemble((safe(label), style), "  ", safe(text))


def _when(event: Recorded) -> str:
    return f"{event['time'][:19].replace('T', ' ')} UTC"


def _short(text: str, longest: int = _LONGEST) -> str:
    text = " ".join(text[: 2 * longest].split())
    return text if len(text) <= longest else f"{text[:longest]}…"
