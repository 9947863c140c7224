from hypothesis import given
from hypothesis import strategies as st

from arbitre.verdict import Evidence, Fact, Finding
from arbitre.web.pages.highlights import in_facts, in_text, marks_of


def shown(pieces):
    return [(piece.text, [mark.id for mark in piece.marks]) for piece in pieces]


def test_overlapping_spans_are_cut_with_the_finding_on_top():
    marks = marks_of(
        [Finding("claim", "error", "", start=2, end=6, code="claim.invented")], [Evidence("", 0, 4, (Fact("", 1, 2),))]
    )
    assert shown(in_text("abcdefg", marks)) == [("ab", ["e1"]), ("cd", ["f1", "e1"]), ("ef", ["f1"]), ("g", [])]
    assert shown(in_facts("xyz", marks)) == [("x", []), ("y", ["e1"]), ("z", [])]


def test_a_mark_stays_in_its_field_and_one_with_no_place_marks_nothing():
    marks = marks_of(
        [
            Finding("figure", "error", "", "title", 0, 1, code="figure.changed"),
            Finding("length", "error", "", "body", code="length.empty"),
        ],
        [],
    )
    assert shown(in_text("ab", marks, "title")) == [("a", ["f1"]), ("b", [])]
    assert shown(in_text("ab", marks, "body")) == [("ab", [])]


@given(st.text(min_size=1, max_size=30), st.data())
def test_the_pieces_make_up_the_text_and_each_mark_covers_its_span(text, data):
    places = st.integers(0, len(text))
    spans = [sorted(pair) for pair in data.draw(st.lists(st.tuples(places, places), max_size=6))]
    marks = marks_of(
        [Finding("figure", "error", "", start=start, end=end, code="figure.changed") for start, end in spans], []
    )
    pieces = in_text(text, marks)
    assert "".join(piece.text for piece in pieces) == text
    for mark, (start, end) in zip(marks, spans, strict=True):
        assert "".join(piece.text for piece in pieces if mark in piece.marks) == text[start:end]
