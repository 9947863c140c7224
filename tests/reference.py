"""The generated pages of the docs: the commands from their help, and the Python names from their docstrings."""

import ast
import dataclasses
import inspect
import re
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path
from typing import Literal, get_args, get_origin

import arbitre
import arbitre.adk
from arbitre.assistant.result import Turn
from arbitre.brief import Field
from arbitre.cli import app
from arbitre.models.usage import Failure, Usage
from arbitre.verdict import Fact, Sentence
from arbitre.workshop.result import Round
from tests.offer import ROOT

GENERATED = "<!-- The rest is written by `python -m tests.test_released`. -->\n"
EXPORTED = {
    f"{module.__name__}.{name}": getattr(module, name) for module in (arbitre, arbitre.adk) for name in module.__all__
}
RETURNED = {one.__name__: one for one in (Fact, Failure, Field, Round, Sentence, Turn, Usage)}
"""Types that no module exports, and that users meet as attributes."""
TYPES = {one.__name__: one for one in (*EXPORTED.values(), *RETURNED.values()) if inspect.isclass(one)}
MOST_VALUES = 6
"""A longer set of values, such as the findings' codes, is explained on the page of its subject."""


def page(name):
    """Return a page as it should be: its own introduction, then the generated part."""
    introduction = (ROOT / "docs" / name).read_text(encoding="utf-8").partition(GENERATED)[0]
    return introduction + GENERATED + "\n".join(PAGES[name]()) + "\n"


def commands():
    shared = shared_options()
    for name, command in app.commands.items():
        arguments = [label(one) for one in command.params if one.param_type_name == "argument"]
        yield f"\n## `{' '.join(['arbitre', name, *arguments])}`\n\n{' '.join(command.help.split())}\n"
        yield from (explained(one) for one in command.params if explained(one) not in shared)
        if flags := [f"`{label(one)}`" for one in command.params if explained(one) in shared]:
            yield f"- [Also](#shared-options) {', '.join(flags)}"
    yield "\n## Shared options\n"
    yield from shared


def shared_options():
    """Return the usual explanation of each option that several commands explain alike."""
    options = [one for command in app.commands.values() for one in command.params if one.param_type_name == "option"]
    usual = {}
    for (flag, line), count in Counter((label(one), explained(one)) for one in options).most_common():
        if count > 1:
            usual.setdefault(flag, line)
    return sorted(usual.values())


def label(parameter):
    if parameter.param_type_name == "argument":
        return parameter.metavar or parameter.name.upper()
    return "/".join([*parameter.opts, *parameter.secondary_opts])


def explained(parameter):
    has_default = isinstance(parameter.default, str | int | Path) and not isinstance(parameter.default, bool)
    default = parameter.default.as_posix() if isinstance(parameter.default, Path) else parameter.default
    return f"- `{label(parameter)}`: {parameter.help}" + (f" Default: `{default}`." if has_default else "")


def python():
    names = sorted(EXPORTED, key=lambda name: (name.count("."), inspect.isclass(EXPORTED[name]), name))
    twins = {name: twin for name in names if (twin := name.replace(".", ".a", 1)) in EXPORTED}
    for name, value in [*((name, EXPORTED[name]) for name in names), *RETURNED.items()]:
        if name in twins.values():
            continue
        yield f"\n## `{name.removeprefix('arbitre.')}`\n"
        if takes_arguments(value):
            yield f"`{signature(value)}`\n"
        yield docstring(value) + (f" The async form is `{twins[name]}`." if name in twins else "")
        if inspect.isclass(value) and (listed := list(members(value))):
            yield "\n" + "\n".join(listed)


def takes_arguments(value):
    """Return whether users call it. They receive the other classes, or give them by keyword what is listed."""
    return inspect.isfunction(value) or ("__init__" in vars(value) and not dataclasses.is_dataclass(value))


def signature(value):
    whole = inspect.signature(value)
    bare = [one.replace(annotation=one.empty) for key, one in whole.parameters.items() if key not in ("self", "cls")]
    returned = f" -> {whole.return_annotation.__name__}" if whole.return_annotation in TYPES.values() else ""
    return f"{value.__name__}{inspect.Signature(bare)}{returned}"


def docstring(value):
    return " ".join(value.__doc__.split())


def members(kind):
    notes = attributes(kind)
    if kind in (arbitre.Brief, Field):
        # These are the keys of a brief, which have a page of their own.
        notes = dict.fromkeys(notes)
    if plain := [attribute(kind, key) for key, note in notes.items() if not note]:
        yield f"- {', '.join(plain)}"
    yield from (f"- {attribute(kind, key)}: {note}" for key, note in notes.items() if note)
    for key, member in methods(kind).items():
        yield f"- `{key if isinstance(member, property) else signature(member)}`: {docstring(member)}"


def attributes(kind):
    """Return each public attribute that a class declares, with the docstring under it if it has one."""
    body = ast.parse(inspect.getsource(kind)).body[0].body
    return {
        line.target.id: " ".join(after.value.value.split()) if isinstance(after, ast.Expr) else None
        for line, after in pairwise([*body, None])
        if isinstance(line, ast.AnnAssign) and not line.target.id.startswith("_")
    }


def methods(kind):
    """Return a class's public methods and properties. Those of an ADK class are for ADK to call."""
    return {
        key: getattr(member, "__func__", member)
        for key, member in vars(kind).items()
        if not key.startswith("_")
        and not kind.__module__.startswith("arbitre.adk")
        and (isinstance(member, property | classmethod) or inspect.isfunction(member))
    }


def attribute(kind, key):
    """Return an attribute's name, with its values if they are few, or a link to its type if that is public."""
    hint = inspect.get_annotations(kind, globals=vars(sys.modules[kind.__module__]), eval_str=True)[key]
    if get_origin(hint) is Literal and len(get_args(hint)) <= MOST_VALUES:
        return f"`{key}` ({', '.join(f'`{value}`' for value in get_args(hint))})"
    types = [name for name in re.findall(r"arbitre[\w.]*\.(\w+)", repr(hint)) if name in TYPES]
    return f"[`{key}`](#{types[0].lower()})" if types else f"`{key}`"


PAGES = {"commands.md": commands, "python.md": python}
