"""The rule-based critic. It measures form, and a text's tie to its facts; it understands nothing."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from arbitre.brief import Brief
from arbitre.languages import quoted, say
from arbitre.reading.words import count_words
from arbitre.workshop.builtin.lexicon import Lexicon, fold, lexicon
from arbitre.workshop.builtin.material import foreign_language, other_language
from arbitre.workshop.builtin.titles import TITLE_WORDS

MEASURED = ("clarity", "relevance", "style")
LONG_SENTENCE = 40
UNREADABLE_SENTENCE = 60
SAME_OPENINGS = 4
REPEATED_WORDS = 4
"""A shorter sentence may come back as a refrain or a heading."""

_END = re.compile(r"(?<=[.!?…])\s+(?![a-z\d»])")
_FINISHED = re.compile(r"[.!?…:][\s»”\"')*_]{0,4}$")
_MARKED = re.compile(r"\s*(?:[-*•#]{1,6}|\d\d?[.)]) ")
_SHORTHAND = re.compile(r"->|=>|→| [/|] .{1,80} [/|] ")
_LOUD = re.compile(r"!{2,}|(?<!\w)(?:[A-ZÀ-Ý]{2,40}[ ,]{1,2}){2,9}[A-ZÀ-Ý]{4,40}(?!\w)")


@dataclass(frozen=True)
class Appraisal:
    """What the rules make of a text."""

    scores: Mapping[str, int]
    """From 1 to 5, for each criterion."""
    remarks: tuple[str, ...] = ()
    """In the brief's language."""


@dataclass(frozen=True)
class _Flaw:
    criterion: str
    cost: int
    """In points. A flaw that costs 1 passes the default mark alone."""
    remark: str
    quote: str = ""
    count: int = 0


def appraise(text: str, brief: Brief, criteria: Sequence[str]) -> Appraisal:
    """Score any text. A criterion that rules cannot measure gets the lowest measured score, and a remark says so."""
    flaws = list(_flaws(text, brief))
    measured = {name: max(1, 5 - sum(flaw.cost for flaw in flaws if flaw.criterion == name)) for name in MEASURED}
    flaws += [_Flaw(name, 0, "unmeasured", name) for name in criteria if name not in MEASURED]
    remarks = (_remark(flaw, brief.language) for flaw in flaws)
    scores = {name: measured.get(name, min(measured.values())) for name in criteria}
    return Appraisal(scores, tuple(dict.fromkeys(remarks)))


def _remark(flaw: _Flaw, language: str) -> str:
    tokens = flaw.quote.split()
    quote = " ".join(tokens[:8])[:80] + ("…" if len(tokens) > 8 else "")
    return say(language, f"builtin/messages.remarks.{flaw.remark}", quote=quoted(language, quote), count=flaw.count)


def _flaws(text: str, brief: Brief) -> Iterator[_Flaw]:
    if not count_words(text):
        yield from (_Flaw(name, 4, "empty") for name in MEASURED)
        return
    words = lexicon(brief.language)
    lines = _lines(text)
    sentences = [sentence for line in lines for sentence in _END.split(line)]
    yield from _notes(_running(lines, brief), words)
    yield from _long_sentences(sentences)
    # Fields are read apart, so a summary may repeat the body.
    for block in text.split("\n\n") if brief.fields else [text]:
        yield from _repetition([sentence for line in _lines(block) for sentence in _END.split(line)])
    yield from _shouting(text, brief)
    yield from _irrelevance(text, sentences, brief, words)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.replace("’", "'").splitlines() if count_words(line)]


def _running(lines: Sequence[str], brief: Brief) -> list[str]:
    """The sentences that should be sentences: titles are not, nor Markdown's headings and lists."""
    is_markdown = "markdown" in (brief.format, *(field.format for field in brief.fields.values()))
    titles, longest = (len(brief.fields), 2 * TITLE_WORDS) if brief.fields else (1, TITLE_WORDS)
    running: list[str] = []
    for line in lines:
        is_title = count_words(line) <= longest and not _FINISHED.search(line) and not _MARKED.match(line)
        if titles and is_title and len(_END.split(line)) == 1 and not _SHORTHAND.search(line):
            titles -= 1
        elif not (is_markdown and _MARKED.match(line)):
            running += _END.split(line)
    return running


def _notes(sentences: Sequence[str], words: Lexicon) -> Iterator[_Flaw]:
    notes = [sentence for sentence in sentences if _is_note(sentence, words)]
    share = sum(map(count_words, notes)) / max(1, sum(map(count_words, sentences)))
    if share > 0.2:
        yield _Flaw("clarity", 3 if share > 0.7 else 2 if share > 0.45 else 1, "notes", notes[0])


def _is_note(sentence: str, words: Lexicon) -> bool:
    """No list holds every verb, so a sentence that has its articles gets the benefit of the doubt."""
    if _MARKED.match(sentence) or _SHORTHAND.search(sentence):
        return True
    opening = sentence[:400]
    if words.opens("sentence", opening) or words.holds("pronoun", opening) or words.holds("invitation", opening):
        return False
    is_labelled = count_words(opening.partition(": ")[0]) <= 3
    return is_labelled or not words.holds("determiner", opening) or not _FINISHED.search(sentence)


def _long_sentences(sentences: Sequence[str]) -> Iterator[_Flaw]:
    long = [(size, sentence) for sentence in sentences if (size := count_words(sentence)) > LONG_SENTENCE]
    for size, sentence in sorted(long, reverse=True)[:3]:
        yield _Flaw("clarity", 2 if size > UNREADABLE_SENTENCE else 1, "long", sentence, size)


def _repetition(sentences: Sequence[str]) -> Iterator[_Flaw]:
    seen: dict[str, int] = {}
    for sentence in sentences:
        key = fold(sentence)
        seen[key] = seen.get(key, 0) + 1
        if seen[key] in (2, 3) and count_words(key) >= REPEATED_WORDS and _FINISHED.search(sentence):
            yield _Flaw("style", 2, "repeated", sentence)
    openings = (" ".join(sentence.split()[:2]) for sentence in sentences if not _MARKED.match(sentence))
    longest, opening = max(((len(list(run)), opening) for opening, run in groupby(openings)), default=(0, ""))
    if longest >= SAME_OPENINGS:
        yield _Flaw("style", 1, "monotonous", opening, longest)


def _shouting(text: str, brief: Brief) -> Iterator[_Flaw]:
    """Capitals that the brief itself has are a name or an acronym."""
    given = "\n".join((brief.facts_text, *brief.must_include))
    loud = [match[0] for match, _ in zip(_LOUD.finditer(text), range(20), strict=False)]
    loud = [each for each in loud if each.startswith("!") or each not in given]
    if not loud and text.count("!") > max(2, count_words(text) // 25):
        loud = [text[: text.index("!") + 1][-40:]]
    if loud:
        yield _Flaw("style", min(3, 1 + len(loud)), "shouting", loud[0])


def _irrelevance(text: str, sentences: Sequence[str], brief: Brief, words: Lexicon) -> Iterator[_Flaw]:
    if other_language(text, brief.language):
        yield _Flaw("relevance", 3, "language")
    elif not foreign_language(brief):
        own, given = _stems(text), _stems("\n".join((brief.facts_text, brief.task, *brief.must_include)))
        if len(own & given) < 0.15 * min(len(own), len(given)):
            yield _Flaw("relevance", 3, "unrelated")
    if aside := next((each for each in sentences if words.holds("leaked", each[:400])), None):
        yield _Flaw("relevance", 2, "aside", aside)


def _stems(text: str) -> set[str]:
    return {word[:5] for word in fold(text).split() if len(word) > 4 or word.isdigit()}
