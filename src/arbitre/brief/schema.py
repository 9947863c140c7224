"""A brief's keys as JSON Schema, for the HTTP API and MCP. It only describes: `Brief` validates, and says more."""

from typing import Any, get_args

from arbitre.brief.brief import FORMAT_VERSION, Format
from arbitre.verdict import Rule

_TEXT = {"type": "string"}
_TERMS = {"type": "array", "items": _TEXT}
_SCALARS = [_TEXT, {"type": "number"}, {"type": "boolean"}]
_RANGE = {"type": "array", "items": {"type": "integer", "minimum": 0}, "minItems": 2, "maxItems": 2}
_WORDINGS = {"anyOf": [_TEXT, _TERMS], "description": "A phrase, or several of which any one will do."}
_CONDITIONAL = {
    "type": "object",
    "required": ["text"],
    "properties": {
        "text": _WORDINGS,
        "when": {
            "type": "object",
            "additionalProperties": {"anyOf": [*_SCALARS, {"type": "array", "items": {"anyOf": _SCALARS}}]},
            "description": "A fact's key, and values of it.",
        },
    },
}
_FIELD = {
    "task": _TEXT,
    "words": _RANGE,
    "characters": _RANGE,
    "must_include": {"type": "array", "items": {"anyOf": [_TEXT, _TERMS, _CONDITIONAL]}},
    "must_state": _TERMS | {"description": "The keys of the facts that the text must give."},
    "must_avoid": {"anyOf": [_TERMS, _TEXT], "description": "A list, or one line with commas."},
    "format": _TEXT | {"enum": list(get_args(Format))},
}
_NAMED_FIELD = _FIELD | {
    "items": {
        "anyOf": [_RANGE, {"type": "integer", "minimum": 1}],
        "description": "Makes the field a list of so many points.",
    },
    "language": {"type": "string", "description": "Of this field, if it is not the brief's: fr or en."},
    "column": _TEXT | {"description": "Where a batch's export puts the text."},
}
SCHEMA: dict[str, Any] = {
    "type": "object",
    "title": "Brief",
    "required": ["facts"],
    "additionalProperties": False,
    "properties": {
        "facts": {
            "anyOf": [
                _TEXT,
                {"type": "object"},
                {"type": "array", "items": {"anyOf": [*_SCALARS, {"type": "object"}]}},
            ],
            "description": "All that the text may state: prose, notes or data.",
        },
        "language": {"type": "string", "description": "Of the text to write: fr or en. Detected when absent."},
        **_FIELD,
        "allow": _TERMS | {"description": "Words that the text may use though the facts lack them."},
        "choices": {"type": "object", "additionalProperties": _TERMS, "examples": [{"Contrat": ["CDI", "CDD"]}]},
        "examples": _TERMS | {"description": "Texts in the house style, shown to the writer. They support no fact."},
        "voice": _TEXT,
        "rubric": {"type": "object", "additionalProperties": _TEXT},
        "pass_mark": {"type": "integer", "minimum": 1, "maximum": 5},
        "severity": {
            "type": "object",
            "propertyNames": _TEXT | {"enum": list(get_args(Rule))},
            "additionalProperties": _TEXT | {"enum": ["error", "warning", "off"]},
        },
        "fields": {
            "type": "object",
            "additionalProperties": {"type": "object", "properties": _NAMED_FIELD, "additionalProperties": False},
        },
        "version": {"type": "integer", "const": FORMAT_VERSION},
    },
    "examples": [{"facts": "£89 a month, for up to 20 seats", "words": [5, 40]}],
}
