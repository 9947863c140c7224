import pytest

from arbitre import Brief, check


def quotes(text, **keys):
    return [one.quote for one in check(text, Brief(**{"facts": "tea"} | keys)).findings if one.rule == "format"]


@pytest.mark.parametrize(
    ("text", "quote"),
    [
        ("Our **best** tea", "**best**"),
        ("Our *finest* tea", "*finest*"),
        ("## Tea\nGood", "## Tea"),
        ("See [our shop](shop)", "[our shop](shop)"),
        ("Bien sûr ! Voici le texte demandé : Du thé", "Bien sûr ! Voici le texte demandé :"),
        ("Here's a draft for your shop:\nTea", "Here's a draft for your shop:"),
        ("Tea. Let me know if you'd like any changes!", "Let me know if you'd like any changes"),
        ("Tea. Let me know if you want changes!", "Let me know if you want changes"),
        ("I'm sorry, I can't help with that.", "I'm sorry, I can't help with that"),
        ("Je suis désolé, je ne peux pas…", "Je suis désolé, je ne peux pas…"),
        ("Bonjour [Nom], du thé", "[Nom]"),
        ("Dear {{first_name}}", "{{first_name}}"),
        ("Only XX € a cup", "XX"),
    ],
)
def test_markup_chat_and_blanks_are_found(text, quote):
    assert quotes(text) == [quote]


@pytest.mark.parametrize(
    "text",
    [
        "Voici notre nouveau thé : il est vert.",
        "Here's the thing: tea is good. Let us know if you'd like a cup.",
        "Sorry, we can't take cards. I can't help smiling.",
        "Bien sûr, notre thé est vert.",
        "Tea* for all.\n*Conditions apply",
        "- green\n- black\n#tea my_shop_name",
    ],
)
def test_ordinary_copy_is_no_fault_of_format(text):
    assert quotes(text) == []


def test_markdown_is_allowed_when_asked_for():
    assert quotes("## Tea\n**good** [shop](shop)", format="markdown") == []


def test_a_placeholder_of_the_brief_is_meant():
    assert quotes("Bonjour [Prénom]", task="Commencer par [Prénom]") == []


@pytest.mark.parametrize(("facts", "quotes"), [("A mug for […].", ["[…]"]), ("A mug.", [])])
def test_the_mask_of_a_stale_fact_is_a_blank(facts, quotes):
    assert [one.quote for one in check("A mug for […].", Brief(facts=facts)).errors] == quotes
