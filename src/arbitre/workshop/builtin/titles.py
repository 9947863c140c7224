"""A title: the subject's name, then the mentions and the short facts that there is room for."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from arbitre.brief import Field
from arbitre.workshop.builtin import grammar
from arbitre.workshop.builtin.fitting import Size
from arbitre.workshop.builtin.lexicon import Lexicon, fold
from arbitre.workshop.builtin.material import Material
from arbitre.workshop.builtin.notes import LONGEST_ITEM, Note
from arbitre.workshop.builtin.shorthand import cleaned, holds, plain

TITLE_CHARACTERS = 80
TITLE_WORDS = 12
USUAL_PIECES = 3
TRIED_PIECES = 20


def is_title(name: str | None, part: Field, words: Lexicon) -> bool:
    """A field called a title, or a text with no room for a sentence."""
    if name and words.holds("title_field", fold(name)) and not (part.words and part.words[0] > TITLE_WORDS):
        return True
    limits = ((part.words, TITLE_WORDS), (part.characters, TITLE_CHARACTERS))
    return any(own and own[1] <= most for own, most in limits)


def title(material: Material, mentions: Sequence[str], part: Field, is_allowed: Callable[[str], bool]) -> str:
    pieces = [cleaned(mention) for mention in mentions]
    chosen: list[str] = []
    for piece in islice(_pieces(material), TRIED_PIECES):
        if len(chosen) >= USUAL_PIECES and not Size().plus([_joined(chosen + pieces)]).falls_short(part):
            break
        left = [mention for mention in pieces if not holds(piece, mention)]
        longer = _joined([*chosen, piece, *left])
        is_new = plain(piece) not in plain(_joined(chosen))
        if is_new and not Size().plus([longer]).exceeds(part) and is_allowed(_joined([*chosen, piece])):
            chosen, pieces = [*chosen, piece], left
    return _joined(chosen + pieces)


def is_pronoun(word: str, words: Lexicon) -> bool:
    return any(words.equals(kind, word) for kind in ("pronoun", "anaphor", "determiner"))


def _joined(pieces: Sequence[str]) -> str:
    return grammar.capitalised(", ".join(pieces))


def _pieces(material: Material) -> Iterator[str]:
    words = material.phraser.words
    if material.lead:
        first, *rest = grammar.segments(material.lead.text)
        yield words.choose("undetermined", first)
        yield from (segment for segment in rest if not words.opens("tail", segment))
    else:
        yield from (name for name in material.phraser.names if words.equals("name", name))
        yield from _openings(material.notes[:3], words)
    for note in material.notes:
        known = words.label(note.label)
        # A price or a limit is a commitment, and its conditions would not fit.
        is_trait = known.key in words.grammar["title_labels"] if known else not note.label
        kinds = ("money", "contact", "percent", "sentence", "bare_answer")
        is_short = len(note.text) <= LONGEST_ITEM and not note.owner
        if is_trait and is_short and not any(words.holds(kind, note.text) for kind in kinds):
            yield grammar.uncapitalised(note.text, material.phraser.names, words, unknown_too=False)


def _openings(notes: Sequence[Note], words: Lexicon) -> Iterator[str]:
    """From "X is a Y", both sides."""
    for note in notes:
        if match := words.pattern(words.grammar["definition"]).match(note.text[:200]):
            sides = (side for side in match.groups() if side and not is_pronoun(side, words))
            yield from (words.choose("undetermined", side) for side in sides)
            return
