"""`arbitre audit`, `show` and `replay`."""

from pathlib import Path
from typing import Annotated

import typer

from arbitre.cli import options, terminal
from arbitre.cli.terminal import Exit

RunId = Annotated[
    str | None, typer.Argument(metavar="[RUN]", help="A run's id, or its first characters. Default: the last run.")
]
Trace = Annotated[Path, typer.Option("--trace", metavar="PATH", help="The trace to read.")]


def audit(
    path: Annotated[Path | None, typer.Argument(metavar="[TRACE]", help="The same as --trace.")] = None,
    trace: Trace = options.DEFAULT_TRACE,
    as_json: options.AsJson = False,
) -> None:
    """Verify a trace: its chain, its calls, its calculations and its verdicts."""
    from arbitre import audit_log

    found = audit_log.audit(path or trace)
    if as_json:
        terminal.out_json(found)
    else:
        for line in (*found.problems, *(f"interrupted: {note}" for note in found.interrupted)):
            terminal.out(line)
        if found.not_recomputed:
            terminal.out(f"not recomputed: {found.not_recomputed} made under another version of the checks")
        counts = (
            f"{key}={getattr(found, key)}" for key in ("events", "forbidden_tools", "invalid_arguments", "refused")
        )
        terminal.out(" ".join(("trace_ok" if found.ok else "trace_bad", *counts)))
    raise typer.Exit(Exit.OK if found.ok else Exit.REFUSED)


def show(
    run: RunId = None,
    listing: Annotated[bool, typer.Option("--list", help="List the runs instead, one a line.")] = False,
    trace: Trace = options.DEFAULT_TRACE,
    as_json: options.AsJson = False,
) -> None:
    """Draw a run as a tree, with the differences between its drafts."""
    from arbitre.cli.output import trace as tree
    from arbitre.trace.reader import find_run, lines

    if listing and as_json:
        terminal.out_json(list(tree.summaries(lines(trace))))
    elif listing:
        for summary in tree.summaries(lines(trace)):
            terminal.out("  ".join(summary.values()))
    elif as_json:
        terminal.out_json(find_run(trace, run))
    else:
        terminal.console().print(tree.draw(find_run(trace, run)))


def replay(run: RunId = None, trace: Trace = options.DEFAULT_TRACE, as_json: options.AsJson = False) -> None:
    """Run a write or ask run again from its recorded replies, offline, and name the first thing that differs."""
    from arbitre import replay
    from arbitre.sync import run_sync

    result = run_sync(replay.replay(trace, run))
    if as_json:
        terminal.out_json(result)
    elif found := result.difference:
        terminal.out(f"event {found.seq} ({found.event}) differs at {found.key}")
        terminal.out(f"  recorded: {found.recorded}\n  replayed: {found.replayed}")
        terminal.out(f"replay_differs run={result.run} same={result.events}")
    else:
        terminal.out(f"replay_ok run={result.run} same={result.events}")
    raise typer.Exit(Exit.REFUSED if result.difference else Exit.OK)
