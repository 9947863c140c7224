"""`Brief` and `Field`, validated once, when they are made."""

import dataclasses
import json
import math
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, get_args

from arbitre import languages
from arbitre.brief import demands, presets, validation
from arbitre.brief.confidential import may_hold_secrets, without_secrets
from arbitre.brief.demands import Mention
from arbitre.brief.facts import Entry, FactsText
from arbitre.brief.loader import read_keys
from arbitre.errors import BriefError
from arbitre.files.structured import MAX_VALUES
from arbitre.languages.messages import located, message, settle
from arbitre.serialize import Json, to_json
from arbitre.text.normalize import Span

FORMAT_VERSION = 1
NO_FACTS = "…"

Format = Literal["plain", "markdown", "html"]
_CHARACTERS_A_WORD = 6
_DEFAULTS: Mapping[str, object] = {"pass_mark": 4}
"""The defaults that are not empty. A field's format has none, since it comes from the brief."""
# Every identity is laid over these constants, which never change. They make it the very key that the first stores
# used, and those keep results whose brief is gone, which no migration could file again.
_FRAME: dict[str, Json] = {"version": 1, "pass_mark": 4, "format": "plain"}
_FIELD_FRAME: dict[str, Json] = dict.fromkeys(("words", "characters", "format"))
_FIELD_FRAME |= {"task": "", "must_include": [], "must_avoid": []}


@dataclass(frozen=True)
class Field:
    """One of several texts written from the same brief."""

    task: str = ""
    words: tuple[int, int] | None = None
    characters: tuple[int, int] | None = None
    must_include: tuple[Mention, ...] = ()
    must_avoid: tuple[str, ...] = ()
    format: Format | None = None
    must_state: tuple[str, ...] = ()
    items: tuple[int, int] | None = None
    """The fewest and the most points, if it is a list. Its length is then that of all the points together."""
    language: str | None = None
    """None means the brief's."""


@dataclass(frozen=True, init=False)
class Brief:
    """What to write, and from which facts. Give the keys of docs/brief.md by keyword; only `facts` is required."""

    facts: Json
    language: str
    """The language to write in. It is detected from the task and the facts when absent."""
    task: str
    words: tuple[int, int] | None
    characters: tuple[int, int] | None
    must_include: tuple[Mention, ...]
    """The mentions that these facts call for. One whose condition fails is left out."""
    must_avoid: tuple[str, ...]
    voice: str
    rubric: Mapping[str, str]
    """Criterion to wording. Empty means the language's default rubric."""
    pass_mark: int
    format: Format
    severity: Mapping[str, str]
    fields: Mapping[str, Field]
    must_state: tuple[str, ...]
    """The keys of the facts that the text must give."""
    allow: tuple[str, ...]
    """Words that the text may use though the facts lack them."""
    choices: Mapping[str, tuple[str, ...]]
    """For a fact's key, the values that rule one another out."""
    examples: tuple[str, ...]
    """Texts in the house style. They support no fact."""
    sheet_choices: Mapping[str, tuple[str, ...]]
    """The same, as a batch takes them from the other rows of the sheet."""
    language_guessed: bool = dataclasses.field(compare=False)
    """Nobody named the language, so a text in the other one is only doubted."""
    named_columns: tuple[str, ...]
    """The private columns that a template asks for by name."""
    replaced: tuple[str, ...]
    """The keys of the facts that are earlier texts about the item. Any other fact outweighs them."""
    shared_facts: int = dataclasses.field(compare=False)
    """How many of the last facts come from a batch's template. Prompts give them first."""

    _layout: FactsText = dataclasses.field(init=False, repr=False, compare=False)
    _withheld: int = dataclasses.field(init=False, repr=False, compare=False)

    def __init__(self, /, facts: object = None, **keys: object) -> None:
        given = validation.known_keys(keys if facts is None else {"facts": facts, **keys}, KEYS)
        _require_known_version(given.get("version", FORMAT_VERSION))
        layout = FactsText(given.get("facts", ""))
        if not any(str(entry.value).strip() for entry in layout.entries):
            raise BriefError(message("brief.no_facts"))
        named = validation.terms(given.get("named_columns"), "named_columns")
        whole, layout = layout, _public(layout, named)
        own = _field(given, "", layout)
        fields = validation.mapping(given.get("fields"), "fields", "{title: {characters: [0, 60]}}")
        language = given.get("language") or languages.detect(f"{own.task}\n{whole.text}")
        vars(self).update(
            {key: getattr(own, key) for key in _SHARED_KEYS},
            facts=layout.data,
            language=validation.language(language, "language"),
            voice=validation.text(given.get("voice"), "voice"),
            rubric=validation.rubric(given.get("rubric")),
            pass_mark=validation.whole(given.get("pass_mark", _DEFAULTS["pass_mark"]), "pass_mark", 1, 5),
            format=own.format or "plain",
            severity=validation.severity(given.get("severity")),
            fields={name: _named_field(name, value, layout) for name, value in fields.items()},
            allow=validation.terms(validation.listed(given.get("allow")), "allow"),
            choices=validation.choices(given.get("choices"), "choices"),
            examples=validation.terms(given.get("examples"), "examples"),
            sheet_choices=validation.choices(given.get("sheet_choices"), "sheet_choices"),
            language_guessed=not given.get("language") or given.get("language_guessed") is True,
            named_columns=named,
            replaced=validation.terms(given.get("replaced"), "replaced"),
            shared_facts=validation.whole(given.get("shared_facts", 0), "shared_facts", 0, MAX_VALUES),
            _layout=layout,
            _withheld=len(whole.text.split()) - len(layout.text.split()) if whole is not layout else 0,
        )

    @classmethod
    def load(cls, path: str | os.PathLike[str], *, encoding: str | None = None) -> Self:
        """Read a brief from YAML, TOML, JSON, Markdown with front matter, or plain text."""
        keys = read_keys(Path(path), encoding)
        try:
            brief = cls(**presets.for_brief(keys, KEYS, Path(path), encoding))
        except BriefError as error:
            raise BriefError(located(path, error)) from None
        settle(brief.language)
        return brief

    @property
    def facts_text(self) -> str:
        """Return the facts as models see them. A `Fact`'s positions refer to this string."""
        return self._layout.text


KEYS = (*(field.name for field in dataclasses.fields(Brief) if field.init), "version")
CIRCUMSTANCES = ("sheet_choices", "language_guessed", "named_columns", "replaced", "shared_facts")
"""These keys are saved so that an audit reaches the same verdict. No user sets them, and they are in no identity."""
_FIELD_KEYS = (*(field.name for field in dataclasses.fields(Field)), "column")
"""Only a batch's export reads `column`. Moving a text to another column must not have it written again."""
_SHARED_KEYS = tuple(key for key in _FIELD_KEYS if key in KEYS and key != "language")
"""These mean the same in a brief as in a field."""


def entries(brief: Brief) -> list[Entry]:
    """Return each value of the facts, with its keys and its place in `facts_text`."""
    return brief._layout.entries


def withheld(brief: Brief) -> int:
    """Return how many words were taken out of the facts because they are marked confidential."""
    return brief._withheld


def values_under(brief: Brief, key: str) -> list[Span]:
    """Return where the values of the fact named `key` stand in `facts_text`."""
    return brief._layout.find(key)


def parts(brief: Brief) -> dict[str | None, Field]:
    """Return what each text of the brief must meet. A brief with no fields has one part, named None.

    A field inherits the brief's forbidden terms, its format, and its length when it sets none. The brief's own
    mentions, and the facts that it wants stated, are in no field: they may stand in any.
    """
    if not brief.fields:
        return {None: Field(**{key: getattr(brief, key) for key in _SHARED_KEYS})}
    return {
        name: dataclasses.replace(
            field,
            words=field.words if field.words or field.characters else brief.words,
            characters=field.characters if field.words or field.characters else brief.characters,
            must_avoid=tuple(dict.fromkeys(brief.must_avoid + field.must_avoid)),
            format=field.format or brief.format,
        )
        for name, field in brief.fields.items()
    }


def roomiest(brief: Brief) -> str | None:
    """Return the field with the most room, where a mention that any field may hold is best put.

    A field in the brief's own language comes first, and a list comes after a text with as much room.
    """

    def room(part: Field) -> tuple[bool, float, bool]:
        words = part.words[1] * _CHARACTERS_A_WORD if part.words else math.inf
        characters = part.characters[1] if part.characters else math.inf
        return part.language in (None, brief.language), min(words, characters), not part.items

    return max(parts(brief).items(), key=lambda named: room(named[1]))[0]


def saved(brief: Brief) -> dict[str, Json]:
    """Return the brief as JSON data, such that `Brief(**saved(brief)) == brief`."""
    values = {key: getattr(brief, key) for key in KEYS if key not in ("facts", "version")}
    return {"version": FORMAT_VERSION, "facts": brief.facts} | {k: to_json(v) for k, v in values.items() if v}


def identity(brief: Brief) -> str:
    """Return the text that results and sign-offs are filed under.

    It depends only on what is not at its default, so adding a key to briefs changes no identity. Nor does the order
    of keys, as when two columns are swapped.
    """
    own = {key: getattr(brief, key) for key in KEYS if key not in ("facts", "version", *CIRCUMSTANCES)}
    own["fields"] = {name: _FIELD_FRAME | _set(vars(field)) for name, field in brief.fields.items()}
    return json.dumps(_FRAME | _set(own) | {"facts": brief.facts}, sort_keys=True)


def _set(values: Mapping[str, object]) -> dict[str, Json]:
    return {key: to_json(value) for key, value in values.items() if value and value != _DEFAULTS.get(key)}


def _public(facts: FactsText, named: tuple[str, ...]) -> FactsText:
    if not may_hold_secrets(facts.text) or (public := without_secrets(facts.data, named)) == facts.data:
        return facts
    # A stored brief must open even if nothing is left of it. No text is written from such a one.
    return layout if (layout := FactsText(public or "")).entries and layout.text else FactsText(NO_FACTS)


def _require_known_version(value: object) -> None:
    version = validation.whole(value, "version", 1, 1000)
    if version > FORMAT_VERSION:
        raise BriefError(message("brief.newer", version=version, known=FORMAT_VERSION))


def _named_field(name: str, value: object, facts: FactsText) -> Field:
    given = validation.mapping(vars(value) if isinstance(value, Field) else value, f"fields.{name}", "{words: [5, 10]}")
    given, prefix = validation.known_keys(given, _FIELD_KEYS, located(f"fields.{name}", "")), f"fields.{name}."
    validation.text(given.get("column"), f"{prefix}column")
    return dataclasses.replace(
        _field(given, prefix, facts),
        items=validation.count(given.get("items"), f"{prefix}items"),
        language=validation.language(given["language"], f"{prefix}language") if given.get("language") else None,
    )


def _field(given: Mapping[str, object], prefix: str, facts: FactsText) -> Field:
    return Field(
        task=validation.text(given.get("task"), f"{prefix}task"),
        words=validation.limits(given.get("words"), f"{prefix}words"),
        characters=validation.limits(given.get("characters"), f"{prefix}characters"),
        must_include=demands.mentions(given.get("must_include"), f"{prefix}must_include", facts),
        must_avoid=validation.avoided(given.get("must_avoid"), f"{prefix}must_avoid"),
        format=validation.choice(given["format"], f"{prefix}format", get_args(Format)) if "format" in given else None,
        must_state=demands.stated_keys(given.get("must_state"), f"{prefix}must_state", facts),
    )
