from dataclasses import replace

from arbitre import Brief, check
from arbitre.upkeep import update
from arbitre.workshop.facts import numbered

FACTS = {"Name": "Harbour mug", "Finish": "hand glazed", "Care": "rinse gently", "Price": "18.00", "Stock": "12"}
TEXT = "Each one is glazed by hand. It costs £18. Enjoy your morning."
CITED = [["Finish"], ["Price"], []]


def brief(facts=FACTS, **changed):
    return Brief(facts | changed, language="en")


def account(text, before, cited):
    """Each sentence cites the facts whose line holds one of its words."""
    facts = numbered(before)
    return [
        replace(sentence, status="supported", facts=tuple(f.fact for f in facts if any(w in f.line for w in words)))
        for sentence, words in zip(check(text, before).sentences, cited, strict=True)
    ]


def doubted(after, text=TEXT, cited=CITED, before=None, **options):
    before = before or brief()
    result = update(text, account(text, before, cited) if cited else (), before, after, **options)
    assert (result.kind == "reread") == bool(result.doubted)
    return [one.text for one in result.doubted]


def test_a_fact_that_nothing_rests_on_changes_nothing():
    result = update(TEXT, account(TEXT, brief(), CITED), brief(), brief(Stock="3", Care="wipe clean", Colour="blue"))
    assert (result.kind, result.draft, result.reworded) == ("kept", TEXT, True)
    assert result.changed == ("Care", "Stock", "Colour")


def test_a_reworded_or_removed_value_doubts_the_sentences_that_rest_on_it():
    assert doubted(brief(Finish="machine glazed")) == ["Each one is glazed by hand."]
    assert doubted(brief(Finish="")) == ["Each one is glazed by hand."]


def test_the_account_follows_the_facts_from_week_to_week():
    second = Brief(dict(reversed((FACTS | {"Price": "120.50"}).items())), language="en")
    result = update(TEXT, account(TEXT, brief(), CITED), brief(), second)
    assert list(result.verdict.sentences) == account(result.draft, second, CITED)
    third = update(result.draft, result.verdict.sentences, second, brief(Price="21", Finish="sprayed"))
    assert third.draft == TEXT.replace("£18", "£21.00")
    assert [one.text for one in third.doubted] == ["Each one is glazed by hand."]


def test_a_sentence_that_rests_on_a_figure_without_giving_it_is_doubted():
    assert doubted(brief(Stock="0"), "Plenty are ready. It costs £18.", [["Stock"], ["Price"]]) == ["Plenty are ready."]


def test_an_account_that_cites_everything_says_nothing_even_after_a_fact_is_added():
    second = brief(Price="20", Stock="3", Colour="blue")
    result = update(TEXT, account(TEXT, brief(), [[":"]] * 3), brief(), second)
    assert result.kind == "figures"
    assert update(result.draft, result.verdict.sentences, second, brief(Price="22", Colour="blue")).kind == "figures"


def test_any_rewording_doubts_an_unread_sentence():
    assert len(doubted(brief(Care="wipe clean"), cited=None)) == 3
    assert doubted(brief(Colour="blue", Stock="3"), cited=None) == []


def test_an_edited_sentence_is_doubted_only_by_its_own_words_or_by_the_one_it_replaced():
    stored = account(TEXT, brief(), CITED)

    def after_edit(old, new, **changed):
        result = update(TEXT.replace(old, new), stored, brief(), brief(**changed), by_hand=True)
        return [one.text for one in result.doubted]

    assert after_edit("Enjoy your morning", "Sip slowly", Care="wipe clean") == []
    assert after_edit("Enjoy your morning", "Just rinse it", Care="wipe clean") == ["Just rinse it."]
    assert after_edit("Each one is glazed by hand", "A potter coats it", Finish="sprayed") == ["A potter coats it."]


def test_a_variant_that_comes_or_goes_doubts_what_rests_on_any_variant():
    small, large = {"Size": "S", "Price": "18"}, {"Size": "L", "Price": "24"}
    before = Brief({"Finish": "hand glazed", "variants": [small, large]}, language="en")
    text, cited = "It is glazed by hand. Choose S or L. From £18.", [["Finish"], ["Size"], ["Price"]]
    for facts in ({"variants": [small, large, {"Size": "XL", "Price": "30"}]}, small):
        after = brief({"Finish": "hand glazed"}, **facts)
        assert doubted(after, text, cited, before) == ["Choose S or L.", "From £18."]


def test_the_lowest_price_accounts_for_those_of_all_the_variants():
    before, after = (brief({"variants": [{"Size": "S", "Price": s}, {"Size": "L", "Price": s + 6}]}) for s in (18, 19))
    assert doubted(after, "From £18.", [["Price"]], before) == []


def test_only_the_reworded_sentence_of_prose_facts_matters():
    before = Brief("The mug is glazed by hand. It costs £18. Rinse it gently.")
    after = Brief("The mug is glazed by hand. It costs £20. Never soak it.")
    result = update(TEXT, account(TEXT, before, [["glazed"], ["costs"], []]), before, after)
    assert (result.kind, result.draft, result.changed) == ("figures", TEXT.replace("18", "20"), ("facts",))


def test_a_masked_price_in_the_old_description_leaves_the_column_to_decide():
    before = brief(Notes="A stout mug.\nThis mug costs £18 and lasts.")
    after = brief(Notes="A stout mug.\nThis mug costs […] and lasts.", Price="20")
    text = "This mug costs £18. It lasts."
    result = update(text, account(text, before, [["costs"], ["lasts"]]), before, after)
    assert (result.kind, result.draft, result.changed) == ("figures", "This mug costs £20. It lasts.", ("Price",))


def test_a_sentence_that_repeats_masked_words_is_doubted():
    before, after = brief(Notes="A hand glazed mug."), brief(Notes="A […] mug.", Finish="sprayed")
    assert doubted(after, TEXT, [["Notes"], ["Price"], []], before) == ["Each one is glazed by hand."]


def test_a_figure_of_a_mention_or_of_the_task_is_swapped():
    before, after = (
        Brief({"Price": price}, must_include=[f"£{price}"], task=f"Say that returns take {days} days.", language="en")
        for price, days in (("18.00", 14), ("20.00", 30))
    )
    result = update("It costs £18.00. Returns take 14 days.", (), before, after)
    assert (result.kind, result.draft) == ("figures", "It costs £20.00. Returns take 30 days.")


def test_an_old_error_is_no_reason_to_read_again_and_a_new_one_is():
    result = update("It holds 900 ml. It costs £18.", (), brief(), brief(Price="20"))
    assert (result.kind, result.verdict.passed) == ("figures", False)
    before, after = (Brief({"Price": price}, characters=[0, 13], language="en") for price in ("18", "19.50"))
    result = update("It costs £18.", (), before, after)
    assert (result.kind, result.draft, result.doubted) == ("reread", "It costs £19.50.", ())
