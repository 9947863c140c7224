import pytest

from arbitre.workshop.drafts import tidy

TEXT = "Nimbus veille sur vos postes : 89 € HT par mois."


@pytest.mark.parametrize(
    "wrapped",
    [
        "<think>Il faut\nle prix.</think>\n{}",
        "Il faut le prix.</think>{}",
        "```text\n{}\n```",
        "« {} »",
        '"{}"',
        "Voici le texte :\n\n{}",
        "Voici le texte : {}",
        "Sure! Here is the revised text:\n\n---\n{}\n---",
        'Bien sûr, voici une version corrigée :\n```\n"{}"\n```',
        "{}\n\nNombre de mots : 10",
        "<draft>\n{}\n</draft>",
    ],
)
def test_wrapping_is_taken_off(wrapped):
    assert tidy(wrapped.format(TEXT)) == TEXT


@pytest.mark.parametrize(
    "text",
    [
        "« Sérénité » est le contrat de « Nimbus »",
        '"Tern" is the kettle from "Marlow"',
        "Voici notre offre : 89 € HT par mois.",
        "```\na\n```\nthen\n```\nb\n```",
    ],
)
def test_what_belongs_to_the_text_stays(text):
    assert tidy(text) == text
