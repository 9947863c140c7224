"""One language's data under `languages/<code>/builtin/`, compiled as it is needed.

A pattern there is a regular expression that ignores case, in which `@name` stands for a word list or another pattern.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from arbitre import languages

_REFERENCE = re.compile(r"@([a-z_]+)")
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Frame:
    """A shape of note, and the wordings that make a clause of it, best first."""

    pattern: str
    templates: tuple[str, ...]
    topic: str


@dataclass(frozen=True)
class Label:
    """What a known label means. Its key is the same in every language."""

    key: str
    names: tuple[str, ...]
    topic: str
    frames: tuple[Frame, ...]


def fold(text: str) -> str:
    """The words of `text`, without case, accents or punctuation."""
    plain = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return " ".join(_WORD.findall(plain.casefold()))


class Lexicon:
    """Word lists, patterns, rewriting rules, labels and frames."""

    def __init__(self, code: str) -> None:
        self.code = code
        self.grammar = languages.load(code, "builtin/grammar")
        self.terms = languages.load(code, "builtin/terms")
        self.shorthand = languages.load(code, "builtin/shorthand")
        self.phrases = languages.load(code, "builtin/phrases")
        self._rules: Mapping[str, Mapping[str, str]] = self.grammar["rules"] | self.shorthand["rules"]
        self._compiled: dict[str, re.Pattern[str]] = {}

    def pattern(self, source: str) -> re.Pattern[str]:
        if source not in self._compiled:
            self._compiled[source] = re.compile(self._resolved(source), re.IGNORECASE)
        return self._compiled[source]

    def equals(self, kind: str, text: str) -> bool:
        return self.pattern(f"@{kind}").fullmatch(text) is not None

    def opens(self, kind: str, text: str) -> bool:
        return self.pattern(f"@{kind}").match(text) is not None

    def holds(self, kind: str, text: str) -> bool:
        return self.pattern(f"@{kind}").search(text) is not None

    def rewrite(self, name: str, text: str) -> str:
        """Apply each rule of a table in turn."""
        for source, replacement in self._rules[name].items():
            text = self.pattern(source).sub(replacement, text)
        return text

    def choose(self, name: str, text: str) -> str:
        """Apply the first rule of a table that fits the start of `text`."""
        for source, replacement in self._rules[name].items():
            if match := self.pattern(source).match(text):
                return match.expand(replacement) + text[match.end() :]
        return text

    def label(self, name: str) -> Label | None:
        return self._labels_by_name.get(fold(name))

    def knows(self, word: str) -> bool:
        """Whether this is a common word of the language, and so probably no name."""
        word = word.lower()
        return word in self.vocabulary or (word[:-1] in self.vocabulary and word.endswith("s"))

    def respelled(self, word: str) -> str:
        """A known word of a header in lower case, with the accents that headers lose."""
        if word.lower() in self.vocabulary or word.lower()[:-1] in self.nouns:
            return word.lower()
        return self._accented.get(word.lower(), word.lower() if self.knows(word) else word)

    @cached_property
    def labels(self) -> Mapping[str, Label]:
        entries = languages.load(self.code, "builtin/labels") | languages.load(self.code, "builtin/practical")
        return {
            key: Label(key, tuple(entry["names"].split(", ")), entry["topic"], tuple(_frames(entry, entry["topic"])))
            for key, entry in entries.items()
        }

    @cached_property
    def frames(self) -> Mapping[str, tuple[Frame, ...]]:
        """The frames that belong to no label, by stage."""
        return {
            stage: tuple(frame for topic, table in topics.items() for frame in _frames(table, topic))
            for stage, topics in self.phrases["frames"].items()
        }

    @cached_property
    def nouns(self) -> Mapping[str, str]:
        """Each noun's class, which decides its article."""
        classes = languages.load(self.code, "builtin/nouns")
        return {noun: name for name, nouns in classes.items() for noun in nouns.split()}

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        listed = (words for name, words in self.terms["words"].items() if name not in self.terms["proper"])
        labels = (name for label in self.labels.values() for name in label.names if name.islower())
        return frozenset(" ".join((*listed, *labels, *self.nouns)).replace("_", " ").split())

    @cached_property
    def _labels_by_name(self) -> Mapping[str, Label]:
        return {fold(name): label for label in self.labels.values() for name in label.names}

    @cached_property
    def _accented(self) -> Mapping[str, str]:
        endings = sorted({ending for pair in self.grammar["endings"].values() for ending in pair}, reverse=True)
        accented = sorted(word for word in self.vocabulary if not word.isascii())
        return {fold(word + ending): word + ending for ending in endings for word in accented}

    def _resolved(self, source: str) -> str:
        return _REFERENCE.sub(lambda match: f"(?:{self._term(match[1])})", source)

    def _term(self, name: str) -> str:
        if name not in self.terms["words"]:
            return self._resolved(self.terms["patterns"][name].replace("\n", ""))
        words = sorted(self.terms["words"][name].split(), key=len, reverse=True)
        choices = "|".join(re.escape(word).replace("_", " ") for word in words)
        if name in self.terms["ranged"]:
            return rf"\b(?:{choices})\b"
        return rf"(?<![\w-])(?:{choices})(?:(?<=')|(?![\w'-]))"


def _frames(table: Mapping[str, str | list[str]], topic: str) -> Iterator[Frame]:
    for key, templates in table.items():
        if key not in ("names", "topic"):
            pattern = f"@{key}.*" if key.isidentifier() else key
            yield Frame(pattern, (templates,) if isinstance(templates, str) else tuple(templates), topic)


@cache
def lexicon(code: str) -> Lexicon:
    return Lexicon(code)
