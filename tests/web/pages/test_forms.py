import pytest

from arbitre import Brief
from arbitre.brief import identity
from arbitre.web.pages.forms import BriefForm, TextForm
from tests.offer import EXAMPLES

FILES = [EXAMPLES / name / "brief.yaml" for name in ("offer", "product")]
AWKWARD = [
    {"facts": {"Prix\u00a0: TTC": 4.8, "n": 7, "code": "007", "v": "4.80", "bio": True, "no": "no", "tiny": 1e-7}},
    {"facts": [{"Suite": "Suite #4", "note": "a:\n  b\u00a0: c", "null": "null"}, ["🫖", "~"]], "language": "en"},
    {
        "facts": "\nPrix : 89 €",
        "task": "Two\nlines",
        "must_include": ["Paris, France", ["H/F", "F/H"]],
        "must_avoid": ["cheap, really", ";"],
        "must_state": ["Prix"],
        "examples": ["Un\nton\u00a0: sobre"],
        "format": "html",
        "pass_mark": 3,
        "severity": {"claim": "off"},
        "fields": {"title": {"characters": [0, 60], "format": "plain"}, "points": {"items": 3}, "body": {}},
    },
    {"facts": "The kettle costs £89.", "language": "fr", "language_guessed": True},
]


@pytest.mark.parametrize("brief", [*(Brief(**keys) for keys in AWKWARD), *map(Brief.load, FILES)])
def test_a_brief_comes_back_from_its_form_unchanged(brief):
    assert identity(TextForm.of(brief).brief()) == identity(brief)


def test_terms_to_avoid_are_split_as_in_a_file_and_a_mention_keeps_its_comma():
    form = BriefForm(must_avoid="pas cher, discount\n1,5 L", must_include="Paris, France", more="must_avoid: a, b")
    assert form.keys() == {"must_avoid": ["pas cher", "discount", "1,5 L", "a", "b"], "must_include": ["Paris, France"]}


def test_a_sheets_template_gives_its_presets_fields_and_no_term_that_names_a_column():
    keys = {"extends": "shopify", "hide": ["Vendor"], "must_include": ["{Title}", "tea"], "must_avoid": "best, cheap"}
    form = TextForm.of_template(keys | {"facts": {"Delivery": "free"}, "words": [5, "{Most}"]})
    brief = form.brief()
    assert (brief.must_include, brief.must_avoid, brief.words) == (("tea",), ("best", "cheap"), None)
    assert (form.facts, brief.fields["seo_title"].characters) == ("Delivery: free", (0, 70))
