"""Which known word a mistyped one stands for."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from tantivy import Document, Index, Query, SchemaBuilder

_SHORTEST = 4
_LONGEST = 40
_TWO_SLIPS_FROM = 9
_CANDIDATES = 200
_HEAP = 20_000_000


class Speller:
    """An index of words, since a fuzzy query on the rows would not say which word it matched, nor rank by it."""

    def __init__(self, prominent: set[str], others: Iterable[str]) -> None:
        self._prominent = prominent
        self._schema = SchemaBuilder().add_text_field("word", stored=True, tokenizer_name="raw").build()
        index = Index(self._schema)
        with index.writer(_HEAP, num_threads=1) as writer:
            for word in sorted(filter(_is_correctable, prominent.union(others))):
                writer.add_document(Document(word=word))
        index.reload()
        self._searcher = index.searcher()

    def corrections(self, typed: str) -> list[str]:
        """Return the words one slip away, or else two for a long word, the likeliest first."""
        if not _is_correctable(typed):
            return []
        found = [word for word in self._within(typed, 1) if self._is_likely(typed, word)]
        if not found and len(typed) >= _TWO_SLIPS_FROM:
            found = [word for word in self._within(typed, 2) if word in self._prominent and word[:2] == typed[:2]]
        return sorted(found, key=lambda word: (-SequenceMatcher(None, typed, word).ratio(), word))

    def _within(self, typed: str, slips: int) -> list[str]:
        query = Query.fuzzy_term_query(self._schema, "word", typed, slips)
        hits = self._searcher.search(query, _CANDIDATES, count=False).hits
        return [self._searcher.doc(address)["word"][0] for _, address in hits]

    def _is_likely(self, typed: str, word: str) -> bool:
        """Return whether `typed` is likely a slip for `word`.

        Another first letter, or one letter changed in a short word, more often makes another word than a slip.
        """
        if sorted(typed) == sorted(word):
            return True
        if typed[0] != word[0]:
            return word in self._prominent and len(typed) >= _TWO_SLIPS_FROM
        if len(typed) == len(word):
            return word in self._prominent and len(typed) > _SHORTEST
        return word in self._prominent or len(typed) > _SHORTEST + 1


def _is_correctable(word: str) -> bool:
    return _SHORTEST <= len(word) <= _LONGEST and word.isalpha()
