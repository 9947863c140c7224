from hypothesis import given
from hypothesis import strategies as st

from arbitre.diff import changes

TEXTS = st.lists(st.sampled_from("abc"), max_size=12).map(" ".join)


@given(TEXTS, TEXTS)
def test_the_changes_make_up_both_drafts(before, after):
    found = list(changes(before, after))
    assert [word for kind, words in found if kind != "added" for word in words] == before.split()
    assert [word for kind, words in found if kind != "removed" for word in words] == after.split()


def test_one_word_is_found_in_a_long_text():
    around = "word " * 5000
    assert list(changes(f"{around} old {around}", f"{around} new {around}"))[1:3] == [
        ("removed", ["old"]),
        ("added", ["new"]),
    ]


def test_what_is_too_long_to_match_is_replaced_whole():
    middle = "word " * 2000
    assert [kind for kind, _ in changes(f"a {middle} b", f"c {middle} d")] == ["removed", "added"]
