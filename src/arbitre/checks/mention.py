"""What a text must say: each mandatory mention, and each fact that the brief names."""

from collections.abc import Iterator, Sequence

from arbitre.brief import Brief, Field, values_under, wordings
from arbitre.checks.attribute import states
from arbitre.checks.facts import FactIndex, index_of
from arbitre.checks.text import Text
from arbitre.languages import quoted, say
from arbitre.text.normalize import Span, overlap
from arbitre.text.numbers import tokenize
from arbitre.text.tokens import Token, size_of
from arbitre.text.types import Figure, Firmness
from arbitre.text.words import find_phrase, same_word
from arbitre.verdict import Evidence, Fact, Finding


def findings(
    texts: Sequence[Text], evidence: Sequence[Evidence], part: Field | Brief, brief: Brief
) -> Iterator[Finding]:
    """Yield a finding for each thing that `part` asks for and that stands in none of `texts`."""
    language, index = brief.language, index_of(brief)
    for options in map(wordings, part.must_include):
        if not any(_holds(text, option) for text in texts for option in options):
            listed = ", ".join(quoted(language, option) for option in options)
            message = say(language, f"findings.mention.{'missing_any' if options[1:] else 'missing'}", mention=listed)
            yield Finding("mention", "error", message, fact=Fact(options[0]), code="mention.missing")
    for key in part.must_state:
        spans = list(map(index.rendered, values_under(brief, key)))
        missing = [span for span in spans if not _is_stated(span, texts, evidence, index)]
        # "From £18" gives the price of an item whose variants differ.
        if any(overlap(figure.span, span) for table in index.tables for figure in table.places for span in spans[:1]):
            missing = missing[:1] if missing == spans else []
        for span in missing:
            message = say(language, "findings.mention.unstated", fact=index.cite(span, language))
            yield Finding("mention", "error", message, fact=index.fact(span), code="mention.unstated")


def _holds(text: Text, mention: str) -> bool:
    """Return whether the mention stands in the text, with its numbers spelt in any way."""
    if find_phrase(text.document.text, mention) or (("<" in mention or "*" in mention) and mention in text.source):
        return True
    tokens, wanted = text.document.tokens, tokenize(mention, text.document.lexicon)
    if not any(token.number for token in wanted):
        return False
    size = size_of(wanted)
    return any(all(map(_same, tokens[at : at + size], wanted[:size])) for at in range(size_of(tokens) - size + 1))


def _same(written: Token, wanted: Token) -> bool:
    if written.number and wanted.number:
        is_equal = written.number.value in (wanted.number.value, wanted.number.other)
        return is_equal and written.number.ordinal == wanted.number.ordinal
    return same_word(written.text, wanted.text)


def _is_stated(span: Span, texts: Sequence[Text], evidence: Sequence[Evidence], index: FactIndex) -> bool:
    """Return whether a value is given: its figures and references if it has any, or else its words."""
    figures = [one for one in index.document.figures if one.firmness == Firmness.FIRM and not one.is_former]
    figures = [one for one in figures if overlap(one.span, span)]
    references = [one.span for one in index.document.references if overlap(one.span, span)]
    if figures or references:
        cited = {fact for one in evidence if not one.formula for fact in one.facts}
        places = [one.span for one in figures if not any(_is_implied(one, text) for text in texts)] + references
        return cited.issuperset(map(index.fact, places))
    return any(states(text.document, span, index) for text in texts)


def _is_implied(fact: Figure, text: Text) -> bool:
    """Return whether a word that earns no evidence gives the count, as in "a one-bedroom flat"."""
    return any(one.values[0] == fact.values[0] and one.nouns & fact.near for one in text.document.figures)
