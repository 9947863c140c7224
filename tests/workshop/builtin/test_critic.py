import pytest

from arbitre import Brief
from arbitre.workshop.builtin import appraise

CRITERIA = ["clarity", "relevance", "style"]
BRIEF = Brief(facts="Tern kettle, brushed steel, 0.9 L, 1200 W, £89, warranty 2 years, delivery £4.50", language="en")
GOOD = "The Tern kettle is made of brushed steel. It holds 0.9 L and costs £89."


def test_plain_sentences_get_full_marks():
    appraisal = appraise(GOOD, BRIEF, CRITERIA)
    assert (appraisal.scores, appraisal.remarks) == (dict.fromkeys(CRITERIA, 5), ())


@pytest.mark.parametrize(
    ("text", "criterion", "remark"),
    [
        ("Tern kettle. Brushed steel. Price: £89. Warranty 2 years.", "clarity", "Turn the notes into sentences"),
        ("- Tern kettle\n- brushed steel\n- £89", "clarity", "Turn the notes into sentences"),
        (f"The Tern kettle is {'brushed and ' * 30}steel.", "clarity", "Split the sentence of 65 words"),
        (f"{GOOD} It holds 0.9 L and costs £89.", "style", "only once"),
        (f"{GOOD} BUY THIS KETTLE TODAY, you will love it!!", "style", "needless capitals"),
        ("Our hotel welcomes families throughout the summer holidays.", "relevance", "shares almost no word"),
        ("La bouilloire Tern est en acier et elle coûte 89 £.", "relevance", "Write the text in English"),
        (f"{GOOD} Keep it friendly.", "relevance", "instruction to the writer"),
        (" ", "clarity", "empty"),
    ],
)
def test_a_flaw_fails_its_criterion_with_a_remark(text, criterion, remark):
    appraisal = appraise(text, BRIEF, CRITERIA)
    assert appraisal.scores[criterion] < BRIEF.pass_mark
    assert any(remark in each for each in appraisal.remarks)


@pytest.mark.parametrize("text", ["Tern kettle, brushed steel, 0.9 L", f"Tern kettle in brushed steel\n\n{GOOD}"])
def test_a_title_is_not_notes(text):
    assert appraise(text, BRIEF, ["clarity"]).scores == {"clarity": 5}


def test_a_list_is_not_notes_in_markdown():
    brief = Brief(facts=BRIEF.facts, format="markdown")
    assert appraise(f"# Tern\n\n{GOOD}\n\n- 1200 W\n- warranty 2 years", brief, ["clarity"]).scores == {"clarity": 5}


def test_a_custom_criterion_is_said_to_be_unjudged():
    brief = Brief(facts="La bouilloire coûte 89 €.", language="fr")
    appraisal = appraise("La bouilloire coûte 89 €.", brief, ["humour"])
    assert appraisal.scores == {"humour": 5}
    assert appraisal.remarks[0].startswith("Les règles ne savent pas juger le critère")


def test_a_custom_criterion_cannot_pass_a_text_of_poor_form():
    assert appraise("Tern kettle. Brushed steel. Price: £89.", BRIEF, ["warmth"]).scores == {"warmth": 2}
