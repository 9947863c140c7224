from pathlib import Path

import pytest

import arbitre
from arbitre import Brief, check
from arbitre.brief import saved, withheld
from arbitre.errors import BriefError


@pytest.mark.parametrize(
    ("facts", "kept"),
    [
        ("Price: £30\nWe pay £12 (confidential)\nOak", "Price: £30\nOak"),
        ("Prix : 30 €. Coût de revient 12 €, à ne pas publier.", "Prix : 30 €."),
        ("Prix : 30 € (achat 12 €, interne)", "Prix : 30 €"),
        ("Price: £30\n\nINTERNAL\nThe landlord would take £12.\n\nGarden\n10 m", "Price: £30\n\nGarden\n10 m"),
        ("Price: £30. Don't mention the 12 returns.", "Price: £30."),
        ("<p>Oak</p><p><b>Confidential:</b> we pay £12</p>", "Oak"),
        ({"price": "£30", "trade price (internal)": "£12"}, {"price": "£30"}),
        ({"price": "£30", "maker": {"price": "£12", "confidential": True}}, {"price": "£30"}),
        ({"price": "£30", "notes": "Confidential: we pay £12"}, {"price": "£30"}),
        *((f"Oak\n{note}", "Oak") for note in ("We pay £12 CONFIDENTIAL", "[INTERNAL] We pay £12", "£12 (under NDA)")),
        *((f"Chêne\n{note}", "Chêne") for note in ("12 € (pas pour le site)", "Diffusion restreinte : 12 €")),
        *(
            (f"Chêne\n{note}", "Chêne")
            for note in ("Payé 12 € CONFIDENTIEL", "12 € (ne doit pas figurer dans le texte)")
        ),
        (["oak", "£12 (internal)"], ["oak"]),
        ("Oak\nWe pay £12 (do_not_share).", "Oak"),
        *(
            ({"price": "£30", key: "12"}, {"price": "£30"})
            for key in ("do_not_share", "notForRelease", "do-not-share", "ne_pas_diffuser", "entre-nous")
        ),
    ],
)
def test_what_is_marked_confidential_is_no_part_of_a_brief(facts, kept):
    brief = Brief(facts=facts)
    assert (brief.facts, withheld(brief) > 0, Brief(**saved(brief))) == (kept, True, brief)


@pytest.mark.parametrize(
    "facts",
    [
        "Mémoire interne :  64 Go\r\nFiltre : interne",
        "Storage: 64 GB (internal). Our secret is the oak.",
        "Formation en interne, 900 €. Ne pas dire bio.",
        "Ne pas diffuser plus de 10 minutes en présence d'enfants.",
        "Lesson: £40 (private). A confidential helpline is open.",
        "Never say that the flour is organic.",
        "<p>Internal  pocket</p>",
        {"Filtre": "Interne", "Nom": "Secret", "internal storage": "64 GB"},
    ],
)
def test_an_everyday_word_and_a_ban_leave_the_facts_to_the_letter(facts):
    brief = Brief(facts=facts)
    assert (brief.facts, withheld(brief)) == (facts, 0)


def test_a_confidential_fact_supports_nothing():
    assert not check("Yours for £12.", Brief(facts="Oak stool. We pay £12 (confidential).")).passed


def test_no_text_is_written_from_facts_that_are_all_confidential():
    with pytest.raises(BriefError, match="all of them are marked confidential"):
        arbitre.write(Brief(facts="We pay £12 (confidential)"), model="builtin")


@pytest.mark.parametrize("command", [("write", "brief.txt"), ("check", "text.txt", "--brief", "brief.txt")])
def test_a_command_says_that_something_is_kept_back(cli, command):
    Path("brief.txt").write_text("The mug costs £12.\nWe pay £4 (confidential).")
    Path("text.txt").write_text("The mug costs £12.")
    assert "4 words of the brief are marked confidential" in cli(*command).err


@pytest.mark.parametrize("mark", ["CONFIDENTIAL", "Confidential", "CONFİDENTİAL"])
def test_a_mark_counts_in_any_case(mark):
    assert Brief(facts={"price": "£30", mark: "we pay £12"}).facts == {"price": "£30"}
