"""The search itself: which rows fit, and in what order."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from tantivy import Document, Index, Occur, Query, SchemaBuilder

from arbitre.text.subjects import stem
from arbitre.tools.catalogue import vocabulary
from arbitre.tools.catalogue.spelling import Speller
from arbitre.tools.catalogue.vocabulary import Phrase, Term

MAX_WORDS = 60
"""The most words of a topic that are looked for."""

_WEIGHTS = {"title": 3.0, "tags": 2.0, "rest": 1.0}
_HEADLINE = ("title", "tags")
_SYNONYM_WEIGHT = 0.6
_GENERAL_WEIGHT = 0.5
_WHOLE_TITLE_WEIGHT = 10.0
_HEAP = 100_000_000
_BEST = 5


class RowText(NamedTuple):
    """The text of a row, by how much it says of the subject."""

    title: str
    tags: str
    rest: str


class Found(NamedTuple):
    rows: list[int]
    """Best first."""
    is_partial: bool = False
    """No row holds the whole topic."""
    ignored: tuple[Phrase, ...] = ()
    """What none of the best rows holds."""


class CourseIndex:
    """BM25 over stems. Words are cut and stemmed in Python, so that a row and a topic go through the same code."""

    def __init__(self, entries: Iterable[RowText], language: str) -> None:
        self._language = language
        self._stems: dict[str, str] = {}
        builder = (
            SchemaBuilder()
            .add_integer_field("row", fast=True, indexed=True)
            .add_text_field("whole", tokenizer_name="raw")
        )
        for field in _WEIGHTS:
            builder.add_text_field(field, tokenizer_name="whitespace")
        self._schema = builder.build()
        index = Index(self._schema)
        headline_words: set[str] = set()
        with index.writer(_HEAP, num_threads=1) as writer:
            for row, entry in enumerate(entries):
                title, tags, rest = map(vocabulary.words, entry)
                headline_words.update(title, tags)
                document = Document(
                    title=self._indexed(title),
                    tags=self._indexed(tags),
                    rest=self._indexed(rest),
                    whole=" ".join(title),
                )
                document.add_integer("row", row)
                writer.add_document(document)
        index.reload()
        self._searcher = index.searcher()
        self._known_stems = set(self._stems.values())
        self._speller = Speller(headline_words | vocabulary.subject_words(), self._stems)

    def search(self, topic: str, limit: int) -> list[int]:
        """Return the rows that hold every term of the topic; failing those, the rows that hold what matters in it."""
        needed, _, ranking = self._read(topic)
        fits = (self._at_least(len(needed), needed), self._partial_fit(needed)) if needed else ()
        return next(filter(None, (self._ranked(fit, ranking, limit) for fit in fits)), [])

    def select(self, topic: str) -> Found:
        """Return every row that is on the topic. One that only mentions it counts when no title or theme has it."""
        needed, levels, ranking = self._read(topic)
        if not needed:
            return Found([])
        is_about = self._at_least(len(needed), needed, _HEADLINE)
        at_level = _both(is_about, self._at_least(len(levels), levels)) if levels else is_about
        for fit in (at_level, is_about, self._at_least(len(needed), needed), partial := self._partial_fit(needed)):
            if rows := self._ranked(fit, ranking, self._searcher.num_docs):
                return Found(rows, fit is partial, self.lacking(topic, rows))
        return Found([])

    def lacking(self, topic: str, rows: list[int]) -> tuple[Phrase, ...]:
        """Return the terms of a topic that none of the first rows holds."""
        needed, levels, _ = self._read(topic)
        best = Query.term_set_query(self._schema, "row", rows[:_BEST])
        return tuple(
            one.typed for one in needed + levels if not self._ranked(_both(best, self._query(one, _WEIGHTS)), [], 1)
        )

    def titled(self, text: str, limit: int) -> list[int]:
        """Return the rows whose titles share the most words with a text."""
        stems = dict.fromkeys(self._stemmed(tuple(vocabulary.words(text)[:MAX_WORDS])))
        shared = Query.boolean_query([(Occur.Should, self._phrase("title", (stem,))) for stem in stems])
        return self._ranked(shared, [shared], limit)

    def _read(self, topic: str) -> tuple[list[Term], list[Term], list[Query]]:
        """Return the terms that choose the rows, those that name a level, and what orders the rows."""
        asked = vocabulary.words(topic)[:MAX_WORDS]
        terms = [self._corrected(term) for term in vocabulary.terms(asked)]
        needed = [term for term in terms if not term.is_general]
        needed = needed or [term for term in terms if not term.is_level] or terms
        whole_title = Query.boost_query(Query.term_query(self._schema, "whole", " ".join(asked)), _WHOLE_TITLE_WEIGHT)
        levels = [term for term in terms if term.is_level and term not in needed]
        return needed, levels, [whole_title, *(self._query(term, _WEIGHTS) for term in terms)]

    def _ranked(self, fit: Query, ranking: list[Query], limit: int) -> list[int]:
        clauses = [(Occur.Must, Query.const_score_query(fit, 0)), *((Occur.Should, query) for query in ranking)]
        hits = self._searcher.search(Query.boolean_query(clauses), max(limit, 1), count=False).hits
        rows = self._searcher.fast_field_values("row", [address for _, address in hits])
        return [row for _, row in sorted((-score, int(row or 0)) for (score, _), row in zip(hits, rows, strict=True))]

    def _partial_fit(self, needed: list[Term]) -> Query:
        """Return a query for the rows that hold half of the terms, or one term that tells enough alone.

        A known phrase is enough in any column. A single word is enough in the title or the tags, if it is a known
        subject or one of just two unknown words.
        """
        fits = [self._at_least(max(math.ceil(len(needed) / 2), 2), needed)]
        is_a_pair = len(needed) == 2 and not any(term.is_subject or term.is_general for term in needed)
        for term in needed:
            if term.is_subject and len(term.words) > 1:
                fits.append(self._query(term, _WEIGHTS))
            elif term.is_subject or is_a_pair:
                fits.append(self._query(term, _HEADLINE))
        return Query.disjunction_max_query(fits)

    def _at_least(self, count: int, terms: list[Term], fields: Iterable[str] = _WEIGHTS) -> Query:
        if count > len(terms):
            return Query.empty_query()
        return Query.boolean_query([(Occur.Should, self._query(term, fields)) for term in terms], count)

    def _query(self, term: Term, fields: Iterable[str]) -> Query:
        weights = {self._stemmed(phrase): _SYNONYM_WEIGHT for phrase in term.synonyms} | {self._stemmed(term.words): 1}
        scale = _GENERAL_WEIGHT if term.is_general else 1
        found = [
            Query.boost_query(self._phrase(field, stems), weight * scale * _WEIGHTS[field])
            for stems, weight in sorted(weights.items())
            if self._known_stems.issuperset(stems)
            for field in fields
        ]
        return Query.disjunction_max_query(found, 0.1) if found else Query.empty_query()

    def _phrase(self, field: str, stems: Phrase) -> Query:
        if len(stems) == 1:
            return Query.term_query(self._schema, field, stems[0], "freq")
        return Query.phrase_query(self._schema, field, list(stems), slop=2)

    def _corrected(self, term: Term) -> Term:
        """Return the term with its typing slip corrected, if neither the catalogue nor the language data knows it."""
        if term.is_subject or term.is_general or self._stem(term.words[0]) in self._known_stems:
            return term
        meant = [next(vocabulary.terms([word])) for word in self._speller.corrections(term.words[0])]
        if not meant:
            return term
        others = frozenset(phrase for one in meant for phrase in (one.words, *one.synonyms))
        return replace(meant[0], slip=term.words, synonyms=others, is_general=all(one.is_general for one in meant))

    def _indexed(self, words: Sequence[str]) -> str:
        for word in words:
            if word not in self._stems:
                self._stems[word] = self._stem(word)
        return " ".join(map(self._stems.__getitem__, words))

    def _stemmed(self, phrase: Phrase) -> Phrase:
        return tuple(map(self._stem, phrase))

    def _stem(self, word: str) -> str:
        return self._stems.get(word) or stem(word, self._language)


def _both(one: Query, other: Query) -> Query:
    return Query.boolean_query([(Occur.Must, one), (Occur.Must, other)])
