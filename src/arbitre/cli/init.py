"""`arbitre init`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from arbitre import languages
from arbitre.cli import terminal
from arbitre.errors import FileError, UsageError, suggest


def init(
    path: Annotated[Path, typer.Argument(help="The file to create.")] = Path("brief.yaml"),
    language: Annotated[str | None, typer.Option(help="fr or en. Default: that of LANG, or else en.")] = None,
) -> None:
    """Write a commented starter brief."""
    spoken = os.environ.get("LANG", "")[:2]
    code = language or (spoken if spoken in languages.CODES else languages.DEFAULT)
    if code not in languages.CODES:
        raise UsageError(f"{code!r} is not a known language. {suggest(code, languages.CODES)}")
    if path.suffix.lower() not in (".yaml", ".yml"):
        raise UsageError(f"{path}: the starter brief is YAML. Give a name that ends in .yaml.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(languages.load(code, "starter")["brief"])
    except FileExistsError:
        raise FileError(f"{path}: already exists, and is left as it is. Give another name.") from None
    except OSError as error:
        raise FileError(f"{path}: cannot be written ({error.strerror}). Choose another folder.") from None
    terminal.note(languages.say(code, "starter.next", path=shlex.quote(str(path))))
