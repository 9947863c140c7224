"""What is wanted in a reply's text: the JSON object that was asked for, or the words without the model's thinking."""

import json
import re
from contextlib import suppress
from itertools import islice

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from arbitre.serialize import Json
from arbitre.tools import validation

Schema = dict[str, Json]

_OPENING = re.compile(r'\{\s*"')
_MOST_OPENINGS = 50
_TAG = "(?i:think|thinking|thought|reasoning)"
# After the tags come the marks of Magistral, of Gemma 4 and of gpt-oss, whose server may leave only their words.
_THINKING_END = re.compile(
    rf"</{_TAG}>|\[/THINK\]|<channel\|>|<\|channel\|>final(?:[^<]{{0,20}}<\|constrain\|>)?[^<]{{0,20}}<\|message\|>"
    r"|<\|end\|>(?=\s*<\|start\|>)|assistantfinal"
)
_THINKING_START = re.compile(rf"<{_TAG}>|\[THINK\]|<\|channel>|<\|(?:channel|start|end|return)\|>|\Aanalysis(?=[A-Z])")


def find_object(text: str) -> dict[str, Json] | None:
    """Return the object in `text`, whatever preamble or fence surrounds it; None if there are two that differ.

    A key that is null or false is left out: that is how models write that they have nothing to say.
    """
    found, end = [], 0
    for opening in islice(_OPENING.finditer(text), _MOST_OPENINGS):
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                one, end = json.JSONDecoder(strict=False).raw_decode(text, opening.start())
                found.append(one)
    if not found or any(one != found[0] for one in found):
        return None
    return {key: value for key, value in found[0].items() if value is not None and value is not False}


def fault(text: str, schema: Schema, *, closed: bool = True) -> str | None:
    """Return why `text` holds no object that fits `schema`. If `closed`, an unknown key is a fault too."""
    found = find_object(text)
    if found is None:
        return "not one JSON object"
    # Gemini refuses `additionalProperties` in a response schema, so it is closed on this side only.
    error = best_match(Draft202012Validator(validation.closed(schema) if closed else schema).iter_errors(found))
    return None if error is None else f"{error.json_path}: {error.message[:200]}"


def without_thinking(text: str) -> str:
    """Return the text after the thinking. Some templates open the tag in the prompt; a cut reply never closes it."""
    return _THINKING_START.split(_THINKING_END.split(text)[-1])[0].strip()
