"""The text names no place, person or product but the brief's.

A name that the brief lacks is a warning. It is an error if it nearly is one of the brief's, or stands where one of
them is absent.
"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import islice

from arbitre.brief import Brief
from arbitre.checks.facts import FactIndex
from arbitre.checks.messages import located
from arbitre.languages import say
from arbitre.text.lemmas import lemma, lemmas_of
from arbitre.text.lexicon import group
from arbitre.text.memo import once_each
from arbitre.text.names import Name, countries_in, country_at, is_area, is_heading, names
from arbitre.text.normalize import Span, plain
from arbitre.text.parser import Document
from arbitre.text.tokens import Token
from arbitre.verdict import Code, Finding, Severity

_MOST_NAMES = 100
_ACRONYM = 4
_LIKENESS = 0.72
_SHARED_START = 4
_KINDS = {"@place_name": ("place", "region"), "@person_name": ("person",)}


def findings(document: Document, index: FactIndex, brief: Brief) -> Iterator[Finding]:
    for span, fact in _Names(document, index, brief).departures():
        code: Code = "name.changed" if fact else "name.unknown"
        advice = say(brief.language, f"findings.{code}", fact=index.cite(fact, brief.language) if fact else "")
        severity: Severity = "error" if fact else "warning"
        yield located(code, severity, document.text, span, advice, brief.language, index.fact(fact) if fact else None)


class _Names:
    def __init__(self, document: Document, index: FactIndex, brief: Brief) -> None:
        self._text, self._facts, self._index = document, index.document, index
        self._allowed = {word for words in (*brief.allow, brief.voice) for word in lemmas_of(words, document.lexicon)}
        self._is_translated = document.lexicon.language != self._facts.lexicon.language
        """Then Francfort is Frankfurt, and Montréal is Montreal."""

    @cached_property
    def _own(self) -> list[Name]:
        return _own_names(self._index)

    @cached_property
    def _own_words(self) -> list[Token]:
        return [self._facts.tokens[at] for name in self._own for at in name.words]

    @cached_property
    def _countries(self) -> dict[str, Span]:
        """Return the countries of the facts. The task's "in English" names none."""
        return {code: span for code, span in countries_in(self._facts).items() if span[1] <= self._index.facts_end}

    def departures(self) -> Iterator[tuple[Span, Span | None]]:
        """Yield each name that the brief lacks, with the brief's own if it stands for one."""
        text, tokens = self._text, self._text.tokens
        peoples = text.lexicon.nationalities.within(tokens)[:_MOST_NAMES]
        for people in peoples:
            if people.meaning != "none" and not self._is_known(people.start):
                own = self._countries
                if own and people.meaning not in own:
                    is_absent = own.keys().isdisjoint(countries_in(text))
                    yield text.span(people.start, people.end), next(iter(own.values())) if is_absent else None
        told = {at for people in peoples for at in range(people.start, people.end)}
        for name in islice(names(text), _MOST_NAMES):
            span = text.span(name.words[0], name.words[-1] + 1)
            words = [at for at in name.words[name.opens :] if at not in told]
            strange = [at for at in words if not self._is_known(at, is_place="place" in name.kinds)]
            if strange and not is_heading(name, text) and country_at(text, name.words[0]).isdisjoint(self._countries):
                start = tokens[strange[0]].start if name.opens else span[0]
                yield (start, span[1]), self._near_miss(strange) or self._replaced(name, strange)
            elif fact := self._misspelt(words) or self._other_opening(name):
                yield span, fact

    def _is_known(self, at: int, *, is_place: bool = False) -> bool:
        """Return whether the brief has the word, or it is in a figure, an acronym or a name that anyone may use."""
        text, token, word = self._text, self._text.tokens[at], self._text.lemmas.at.get(at, "")
        if word in self._facts.lemmas.places or word in self._allowed or token.key in self._index.words:
            return True
        if token.text.removesuffix("s").isupper() and len(token.text) <= _ACRONYM:
            return not (is_place and country_at(text, at))
        if _is_common(text, at):
            return True
        if any(one.first <= at < one.last and not one.nouns for one in text.clauses.around(at).figures):
            return True
        return any(
            self._is_made_from(token, own) or (self._is_translated and _is_like(token, own)) for own in self._own_words
        )

    def _is_made_from(self, word: Token, name: Token) -> bool:
        """Return whether the word is the name, or is made from it as "Ethiopian" and "Nantais" are."""
        root = max(len(name.key) - 2, _SHARED_START)
        has_root = len(name.key) >= root and word.key.startswith(name.key[:root])
        is_derived = has_root and word.key.endswith(self._text.lexicon.name_endings)
        return is_derived or lemma(word.key) == lemma(name.key)

    def _is_absent(self, own: Token) -> bool:
        alike = (self._text.tokens[at] for at in self._text.lemmas.at if self._text.tokens[at].key[:2] == own.key[:2])
        return not any(self._is_made_from(word, own) for word in alike)

    def _misspelt(self, words: list[int]) -> Span | None:
        """Return the brief's name that a word is but for its accents. A capital or a whole export may go without."""
        for token in (one for at in words if (one := self._text.tokens[at]).text not in self._facts.text):
            may_go_without = token.text.isupper() or (self._is_translated and token.text.isascii())
            owns = [own for own in self._own_words if own.key == token.key and not may_go_without]
            if owns and not any(own.text.isascii() or plain(own.text[1:]) == plain(token.text[1:]) for own in owns):
                return owns[0].start, owns[0].end
        return None

    def _near_miss(self, strange: list[int]) -> Span | None:
        alike = (own for at in strange for own in self._own_words if _is_like(self._text.tokens[at], own))
        return next(((own.start, own.end) for own in alike if self._is_absent(own)), None)

    def _other_opening(self, name: Name) -> Span | None:
        """Return the brief's name that a sentence's first word spoils: "Condor Ridge" for "Corvid Ridge"."""
        first, *rest = (self._text.tokens[at] for at in name.words)
        for own in self._own if name.opens and rest and not self._is_known(name.words[0]) else ():
            head, *tail = (self._facts.tokens[at] for at in own.words)
            is_alike = [one.key for one in tail] == [one.key for one in rest] and head.key[0] == first.key[0]
            if is_alike and self._is_absent(head) and not head.key.startswith(first.key[:_SHARED_START]):
                return self._span(own)
        return None

    def _replaced(self, name: Name, strange: list[int]) -> Span | None:
        """Return the absent name of the brief that this one most likely stands for."""
        text, first = self._text, name.words[0]
        joints = text.lexicon.words["list"]
        is_listed = any(joints.at(text.tokens, at) for at in (first - 1, name.words[-1] + 1))
        if self._only_locates(name) and not is_listed:
            return None
        is_placed = bool(name.kinds - {"region"}) or is_listed or len(strange) < len(name.words) - name.opens
        scores = {self._span(own): self._likeness(name, own, is_placed=is_placed) for own in self._own}
        best = max(scores, key=scores.__getitem__, default=None)
        return best if best and any(scores[best]) else None

    def _only_locates(self, name: Name) -> bool:
        """Return whether the name only says where the brief's is, as in "Astoria, Oregon" and "à Thônes, en Savoie"."""
        tokens, before = self._text.tokens, name.words[0] - 1 - bool(name.kinds)
        follows_own = tokens[before].key in ",(" and tokens[before - 1].text.istitle() and self._is_known(before - 1)
        return follows_own and name.kinds <= {"region"}

    def _likeness(self, name: Name, own: Name, *, is_placed: bool) -> tuple[bool, ...]:
        """Return each sign that a name stands for one of the brief's, the strongest first."""
        text, facts, first = self._text, self._facts, name.words[0]
        # The first word of a value may have a capital only for that: "Central Bafang".
        words = [at for at in own.words if at != own.words[0] or not own.opens or not self._is_in_lower_case(at)]
        absent = [at for at in words if self._is_absent(facts.tokens[at])]
        shares_word = not {text.lemmas.at[at] for at in name.words}.isdisjoint(facts.lemmas.at[at] for at in words)
        is_wider = any(test(text, first) and not test(facts, own.words[0]) for test in (is_area, country_at))
        if not absent or not (shares_word or absent == words) or is_wider:
            return ()
        labels = text.clauses.labels(text.clauses.around(first)) - group("generic")
        about = facts.clauses.labels(facts.clauses.around(own.words[0]))
        is_sure = bool(own.kinds or not own.opens or own.words[1:] or "@name" in about)
        is_kind = bool(name.kinds & own.kinds) and not ("region" in name.kinds and "place" in own.kinds)
        is_kind = is_kind or bool(country_at(text, first))
        may_be = is_placed and is_sure and not (name.kinds and own.kinds and not is_kind)
        return shares_word, bool(labels & about and (name.kinds or is_sure)), is_kind, may_be

    def _is_in_lower_case(self, at: int) -> bool:
        places = self._text.lemmas.places.get(self._facts.lemmas.at[at], ())
        return any(self._text.tokens[place].text.islower() for place in places)

    def _span(self, own: Name) -> Span:
        return self._facts.span(own.words[0], own.words[-1] + 1)


def _is_common(document: Document, at: int) -> bool:
    matches = (document.lexicon.names.at(document.tokens, start) for start in range(max(at - 2, 0), at + 1))
    return any(one and one.meaning == "common" and one.end > at for one in matches)


def _is_like(word: Token, name: Token) -> bool:
    return len(word.key) > _SHARED_START and SequenceMatcher(None, word.key, name.key).ratio() >= _LIKENESS


@once_each
def _own_names(index: FactIndex) -> list[Name]:
    """Return the names of the facts, each of the kind that its key tells. A value's first word may be no name."""
    brief, found = index.document, []
    for name in islice(names(brief), 4 * _MOST_NAMES):
        span = brief.span(name.words[0], name.words[-1] + 1)
        cell = index.cell_at(span)
        keyed = [kind for label in _KINDS.keys() & cell.headers[0].labels for kind in _KINDS[label]]
        is_value = cell.key and cell.answer is None and span[0] == cell.span[0]
        is_acronym = brief.text[span[0] : span[1]].isupper() and span[1] - span[0] <= _ACRONYM and not keyed
        # A key holds a name only if it is prose: "Menu by chef Ada Reed: soup".
        is_stated = span[0] < index.facts_end and (span[0] >= cell.span[0] or bool(name.kinds and name.words[1:]))
        is_common = all(_is_common(brief, at) for at in name.words)
        if (not name.opens or name.words[1:] or is_value) and is_stated and not is_acronym and not is_common:
            found.append(name._replace(kinds=name.kinds.union(keyed)))
    return found[:_MOST_NAMES]
