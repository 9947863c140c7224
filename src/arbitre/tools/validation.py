"""What the gate asks of a call before anything runs. Nothing here runs a tool, so an audit can ask it again."""

import json
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, SchemaError, ValidationError, validators
from jsonschema.protocols import Validator
from referencing import Registry
from referencing.exceptions import Unresolvable

from arbitre.errors import FileError, UsageError
from arbitre.files.structured import parse_json
from arbitre.languages.messages import message
from arbitre.serialize import Json, dumps, to_json
from arbitre.tools import formats

MAX_ARGUMENTS = 100_000
"""In characters of JSON."""
MAX_DEPTH = 32

Schema = Mapping[str, Any]

_FAULTS_NAMED = 3
_LONGEST_QUOTE = 200
_IN_PLACE = ("allOf", "anyOf", "oneOf")
_FIRST_FORMATS = ("date", "email", "idn-email", "idn-hostname", "ipv4", "ipv6", "regex", "uuid")
"""Those that the first gate checked on every installation."""


def refusal(name: object, arguments: object, schemas: Mapping[str, Schema], *, first_gate: bool = False) -> str | None:
    """Return why this call may not run, or None if it may. `schemas` maps each declared name to its schema.

    `first_gate` judges formats and multiples as the first release did, for the audit of its traces.
    """
    if not isinstance(name, str) or name not in schemas:
        return f"{_shortened(ascii(name))} is not a declared tool. Declared: {', '.join(schemas) or 'none'}."
    if not isinstance(arguments, Mapping):
        return f"The arguments must be a JSON object, not {_shortened(dumps(recordable(arguments)))}."
    try:
        text = strict_json(arguments)
        if len(text) > MAX_ARGUMENTS:
            return f"The arguments are longer than the limit of {MAX_ARGUMENTS:,} characters."
        faults = list(islice(_validator(schemas[name], first_gate).iter_errors(json.loads(text)), _FAULTS_NAMED))
    except (ValueError, OverflowError, RecursionError) as error:
        return f"The arguments are not strict JSON: {_shortened(str(error))}."
    except Unresolvable as error:
        return f"The tool's schema refers to {error.ref!r}, which is not inside it."
    return f"The arguments do not fit the schema: {'; '.join(map(_described, faults))}." if faults else None


def parsed(text: str) -> object:
    """Return arguments that were typed as JSON. What is not JSON stays text, for the gate to refuse and record."""
    try:
        return parse_json(text, name="arguments")
    except FileError:
        return text


def recordable(arguments: object) -> Json:
    """Return a copy of the arguments as strict JSON, or a short description of those that have no such form."""
    try:
        text = strict_json(arguments)
        copy: Json = json.loads(text)
    except ValueError as error:
        return f"({_shortened(str(error))})"
    return copy if len(text) <= MAX_ARGUMENTS else _shortened(text)


def strict_json(value: object) -> str:
    """Return the value as JSON. Raise ValueError for what JSON cannot hold, or a trace's reader could not follow."""
    try:
        level = [plain := to_json(value)]
    except RecursionError:
        raise ValueError("nested too deeply") from None
    for _ in range(MAX_DEPTH):
        holders = (one.values() if isinstance(one, dict) else one for one in level if isinstance(one, dict | list))
        level = [child for holder in holders for child in holder]
    if level:
        raise ValueError("nested too deeply")
    return dumps(plain)


def checked(schema: object, *, name: str) -> Schema:
    """Return a copy of the schema of the tool `name`, once it is known to describe an object."""
    try:
        copy = to_json(schema)
        if not isinstance(copy, dict) or copy.get("type", "object") != "object":
            raise ValueError(message("tools.not_object"))
        Draft202012Validator.check_schema(copy, format_checker=FormatChecker(["regex"]))
    except (ValueError, SchemaError, RecursionError) as error:
        fault = _described(error) if isinstance(error, SchemaError) else error
        raise UsageError(message("tools.bad_schema", name=name, fault=fault)) from None
    return copy


def _multiple_of(validator: Validator, step: float, value: Any, _: Schema) -> Iterator[ValidationError]:
    """Yield an error unless the number, as written, is a multiple. As floats, 19.99 is no multiple of 0.01."""
    if validator.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError(f"{value} is not a multiple of {step}")


_Exact = validators.extend(Draft202012Validator, {"multipleOf": _multiple_of})  # type: ignore[no-untyped-call]


def _validator(schema: Schema, first_gate: bool) -> Validator:
    kind = Draft202012Validator if first_gate else _Exact
    checker = FormatChecker(_FIRST_FORMATS) if first_gate else formats.checker()
    # With no registry of its own, jsonschema would fetch a remote $ref.
    return kind(closed(schema, always=True), registry=Registry(), format_checker=checker)


def closed(schema: Any, *, always: bool = False) -> Any:
    """Return the schema in which an object that names its keys takes no other, unless it says that it does."""
    if not isinstance(schema, Mapping):
        return schema
    is_open = "additionalProperties" in schema or "unevaluatedProperties" in schema
    names_keys = schema.get("properties") or any(_has_properties(part) for part in schema.get("allOf", ()))
    if is_open or not (always or names_keys):
        return _closed_inside(schema, closed)
    composed = any(key in schema for key in (*_IN_PLACE, "$ref", "if", "dependentSchemas"))
    closing = {"unevaluatedProperties" if composed else "additionalProperties": False}
    return _closed_inside(schema, _left_open) | closing


def _left_open(part: Any) -> Any:
    """Return one part of an object that is closed as a whole. It lets the keys of the other parts through."""
    return _closed_inside(part, _left_open) if isinstance(part, Mapping) else part


def _closed_inside(schema: Schema, close_part: Any) -> dict[str, Any]:
    # Wherever a schema names its draft, jsonschema goes back to its own validator.
    copy = {key: value for key, value in schema.items() if key != "$schema"}
    for key, value in schema.items():
        if key in ("properties", "patternProperties", "$defs", "definitions"):
            copy[key] = {name: closed(child) for name, child in value.items()}
        elif key in ("items", "additionalProperties"):
            copy[key] = closed(value)
        elif key == "prefixItems":
            copy[key] = [closed(child) for child in value]
        elif key in _IN_PLACE:
            copy[key] = [close_part(part) for part in value]
    return copy


def _has_properties(schema: object) -> bool:
    return isinstance(schema, Mapping) and bool(schema.get("properties"))


def _described(fault: ValidationError | SchemaError) -> str:
    place = ".".join(map(str, fault.absolute_path))
    example = formats.EXAMPLES.get(str(fault.validator_value)) if fault.validator == "format" else None
    message = f"{fault.message}, such as {example}" if example else fault.message
    return _shortened(f"{place}: {message}" if place else message)


def _shortened(text: str) -> str:
    """Return a long text without its middle, since a validator's message ends with the rule that was broken."""
    half = _LONGEST_QUOTE // 2
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:half]}…{text[-half:]}"
