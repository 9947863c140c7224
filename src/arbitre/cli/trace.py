"""`arbitre audit`, `show` and `replay`."""

from pathlib import Path

import click

from arbitre.cli import options, terminal
from arbitre.cli.terminal import Exit
from arbitre.languages.messages import message

_run = click.argument(
    "run", metavar="[RUN]", required=False, help="A run's id, or its first characters. Default: the last run."
)
_trace = click.option("--trace", type=options.PATH, default=options.DEFAULT_TRACE, help="The trace to read.")


@click.command()
@click.argument("path", metavar="[TRACE]", type=options.PATH, required=False, help="The same as --trace.")
@_trace
@options.as_json
def audit(path: Path | None, trace: Path, as_json: bool) -> Exit:
    """Verify a trace: its chain, its calls, its calculations and its verdicts."""
    from arbitre import audit_log

    found = audit_log.audit(path or trace)
    if as_json:
        terminal.out_json(found)
    else:
        for line in (*found.problems, *(message("command.interrupted", note=note) for note in found.interrupted)):
            terminal.out(line)
        for line in found.samples:
            terminal.out(line)
        if found.not_recomputed:
            terminal.out(message("command.not_recomputed", count=found.not_recomputed))
        counts = (
            f"{key}={getattr(found, key)}" for key in ("events", "forbidden_tools", "invalid_arguments", "refused")
        )
        terminal.out(" ".join(("trace_ok" if found.ok else "trace_bad", *counts)))
    return Exit.OK if found.ok else Exit.REFUSED


@click.command()
@_run
@click.option("--list", "listing", is_flag=True, help="List the runs instead, one a line.")
@_trace
@options.as_json
def show(run: str | None, listing: bool, trace: Path, as_json: bool) -> None:
    """Draw a run as a tree, with the differences between its drafts."""
    from arbitre.cli.output.trace import draw, summaries
    from arbitre.trace.reader import find_run, lines

    if listing and as_json:
        terminal.out_json(list(summaries(lines(trace))))
    elif listing:
        for summary in summaries(lines(trace)):
            terminal.out("  ".join(summary.values()))
    elif as_json:
        terminal.out_json(find_run(trace, run))
    else:
        terminal.console().print(draw(find_run(trace, run)))


@click.command()
@_run
@_trace
@options.as_json
def replay(run: str | None, trace: Path, as_json: bool) -> Exit:
    """Run a write or ask run again from its recorded replies, offline, and name the first thing that differs."""
    from arbitre import replay
    from arbitre.sync import run_sync

    result = run_sync(replay.replay(trace, run))
    if result.earlier:
        terminal.note(message("command.earlier_release"))
    if as_json:
        terminal.out_json(result)
    elif found := result.difference:
        terminal.out(message("command.differs", seq=found.seq, event=found.event, key=found.key))
        terminal.out(message("command.difference", recorded=found.recorded, replayed=found.replayed))
        terminal.out(f"replay_differs run={result.run} same={result.events}")
    else:
        terminal.out(f"replay_ok run={result.run} same={result.events}")
    return Exit.REFUSED if result.difference else Exit.OK
