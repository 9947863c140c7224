"""The JSON object in a reply, held strictly to the schema that was asked for."""

import json
import re
from itertools import islice

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from arbitre.values import Json

Schema = dict[str, Json]

_OPENING = re.compile(r'\{\s*"')
_MOST_OPENINGS = 50


def find_object(text: str) -> dict[str, Json] | None:
    """The last whole object in `text`, whatever preamble or fence surrounds it. A null stands for an absent key."""
    found, end = None, 0
    for opening in islice(_OPENING.finditer(text), _MOST_OPENINGS):
        if opening.start() >= end:
            try:
                found, end = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
            except (ValueError, RecursionError):
                continue
    return found and {key: value for key, value in found.items() if value is not None}


def fault(text: str, schema: Schema) -> str | None:
    """Why `text` holds no object that fits `schema`. An unknown key is a fault: it may be a misspelt objection."""
    found = find_object(text)
    if found is None:
        return "no JSON object"
    error = best_match(Draft202012Validator(_closed(schema)).iter_errors(found))
    return None if error is None else f"{error.json_path}: {error.message[:200]}"


def _closed(schema: Schema) -> Schema:
    """Gemini refuses `additionalProperties` in a response schema, so it is added on this side only."""
    properties = schema.get("properties")
    if not isinstance(properties, dict):
        return schema
    inner: Schema = {name: _closed(one) if isinstance(one, dict) else one for name, one in properties.items()}
    return schema | {"properties": inner, "additionalProperties": False}
