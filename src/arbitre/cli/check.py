"""`arbitre check`: the arbiter alone."""

from pathlib import Path
from typing import Annotated

import typer

from arbitre.cli import checking, options


def check(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="TEXT_FILE",
            help="The texts; - is standard input. For a brief with fields, YAML or JSON that maps each to its text.",
        ),
    ],
    brief_path: Annotated[Path, typer.Option("--brief", metavar="BRIEF", help="The brief to hold them against.")],
    as_json: options.AsJson = False,
) -> None:
    """Check texts against a brief, with no model and no key."""
    raise typer.Exit(checking.run(files, brief_path, as_json))
