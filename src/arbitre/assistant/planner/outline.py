"""What the planner is told of a catalogue. It is recorded with the run, so that a replay needs no file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from arbitre.text.headers import header_text
from arbitre.text.subjects import singular
from arbitre.tools.catalogue import vocabulary
from arbitre.tools.catalogue.columns import kinds
from arbitre.tools.catalogue.filters import Column, is_vat
from arbitre.tools.catalogue.table import Table


@dataclass(frozen=True)
class Outline:
    columns: Sequence[Column] = ()
    titles: Sequence[str] = ()
    """Those that share words with the conversation's questions."""
    codes: Sequence[str] = ()
    """Those that the questions hold, as they spell them."""

    @classmethod
    def of(cls, table: Table, questions: Sequence[str]) -> Self:
        titles = dict.fromkeys(title for question in questions for title in table.titles_near(question))
        codes = dict.fromkeys(code for question in questions for code in table.codes_in(question))
        return cls(table.columns, list(titles), list(codes))

    @classmethod
    def read(cls, saved: Mapping[str, Any]) -> Self:
        return cls(**{**saved, "columns": [Column(**one) for one in saved.get("columns", ())]})

    def typed(self, wanted: str) -> list[Column]:
        """Return the columns of a type, less those that no customer means: an old price, a last day."""
        found = [one for one in self.columns if one.type == wanted and not is_vat(one.name)]
        found = [one for one in found if not kinds(one.name) & {"former", "other_date"}]
        return [one for one in found if not kinds(one.name) & {"special", "grouped"}] or found

    def prices(self, tax: str | None) -> list[Column]:
        """Return the price that a question can only mean, if there is one. It may be given on both sides of the tax."""
        columns, taxes = self.typed("money"), vocabulary.listed("tax_words")
        names = {tuple(word for word in key_words(header_text(one.name)) if word not in taxes) for one in columns}
        is_a_pair = len(names) == 1 and sorted(one.tax for one in columns) == ["excluded", "included"]
        return sorted(columns, key=lambda one: one.tax != tax)[:1] if is_a_pair or len(columns) == 1 else []

    def with_prices(self, wanted: Sequence[str]) -> "Outline":
        """Return the outline with only the prices that a question names, if it names any."""
        others = [one for one in self.columns if one.type != "money" or one.name in wanted]
        return replace(self, columns=others) if any(one.type == "money" for one in others) else self

    def named(self, *wanted: str) -> list[Column]:
        """Return the columns whose names are of one of these kinds."""
        return [one for one in self.columns if kinds(one.name).intersection(wanted)]

    def title_for(self, topic: str) -> str | None:
        """Return the title that is the topic, or else the only one that holds all of it."""
        return title_among(self.titles, topic)

    def theme_for(self, topic: str) -> dict[str, list[str]] | None:
        """Return the argument for a theme such as "Management", which as a word is in the titles of other themes."""
        asked = key_words(topic)
        themes = (
            {one.argument: [value]} for one in self.named("tags") for value in one.values if key_words(value) == asked
        )
        return next(themes, None) if asked and all(term.is_general for term in vocabulary.terms(asked)) else None

    def knows(self, topic: str) -> bool:
        """Return whether the topic has a word of a title or of a theme, or a code."""
        themes = [value for one in self.named("tags") for value in one.values]
        known = {word for name in (*self.titles, *themes) for word in key_words(name)}
        terms = list(vocabulary.terms(key_words(topic)))
        telling = [term for term in terms if not term.is_general] or terms
        return any(code in topic for code in self.codes) or any(known.issuperset(term.words) for term in telling)


def title_among(titles: Iterable[str], topic: str) -> str | None:
    asked = set(key_words(topic))
    holding = [title for title in titles if asked and asked <= set(key_words(title))]
    holding = [title for title in holding if asked == set(key_words(title))] or holding
    return holding[0] if len(holding) == 1 else None


def key_words(text: str) -> list[str]:
    return list(map(singular, vocabulary.words(text)))
