"""`arbitre doctor`."""

import re
from typing import TYPE_CHECKING, Annotated, get_args

import typer

from arbitre.cli import options, terminal
from arbitre.cli.terminal import Exit

if TYPE_CHECKING:
    from arbitre.models.probe import Probe
    from arbitre.models.registry import Models


def doctor(
    call: Annotated[
        bool, typer.Option("--call", help="Also prove key, schema and tools, with small paid calls.")
    ] = False,
    model: options.Model = None,
    writer_model: options.WriterModel = None,
    timeout: options.Timeout = None,
    as_json: options.AsJson = False,
) -> None:
    """Show which model each role would use, and why."""
    from arbitre.models.registry import Models
    from arbitre.models.specs import Role
    from arbitre.sync import run_sync

    models = Models(model, writer_model, timeout=timeout)
    roles = [
        {"role": role, "model": models.choice(role).name, "why": models.choice(role).why} for role in get_args(Role)
    ]
    if not as_json:
        width = max(len(role["model"]) for role in roles)
        for role in roles:
            terminal.out(f"{role['role']:<10} {role['model']:<{width}}  {role['why']}")
    probes = run_sync(_examine(models, call=call))
    if as_json:
        terminal.out_json({"roles": roles, "probes": probes})
    elif not call:
        terminal.out("No model was called. Add --call to prove the key, the schema and tool calling.")
    else:
        lines = [
            f"{'ok' if one.ok else 'FAILED':<10} {one.model} {one.ability}  {one.detail}".strip() for one in probes
        ]
        terminal.out("\n".join(lines) or "No role uses a language model, so there is nothing to call.")
    raise typer.Exit(Exit.OK if all(one.ok for one in probes) else Exit.MODEL_FAILED)


async def _examine(models: "Models", *, call: bool) -> list["Probe"]:
    """Making a client finds a missing key or script with no request. A local model is not downloaded unless asked."""
    from arbitre.models.probe import probe
    from arbitre.models.specs import Role

    async with models:
        for role in get_args(Role):
            if not re.fullmatch(r"local:\w[^/]*/[^/]+", models.choice(role).name):
                models.guard(role)
        return [one async for one in probe(models, get_args(Role))] if call else []
