import ast
import errno
from pathlib import Path
from string import Formatter

import pytest

import arbitre
from arbitre import languages
from arbitre.languages.messages import cause_of, guess, message, read_in, reader, settle

SOURCE = Path(arbitre.__file__).parent
NODES = [(path, node) for path in SOURCE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8")))]
ERRORS = {"ArbitreError", "BriefError", "DamageError", "FileError", "ModelFailedError", "TextError", "UsageError"}


def placeholders(code):
    """Return the names that each message takes, in any of its plural forms."""

    def walk(key, value):
        if isinstance(value, dict) and "one" not in value:
            for name, inner in value.items():
                yield from walk(f"{key}.{name}", inner)
        else:
            forms = value.values() if isinstance(value, dict) else [value]
            yield key, {name for form in forms for _, name, _, _ in Formatter().parse(form) if name is not None}

    subjects = [path.stem for path in (SOURCE / "languages" / code / "messages").glob("*.toml")]
    return dict(pair for subject in subjects for pair in walk(subject, languages.load(code, f"messages/{subject}")))


def calls(*names):
    return [(path, node) for path, node in NODES if isinstance(node, ast.Call) and ast.unparse(node.func) in names]


def literals(node):
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


ENGLISH = placeholders("en")


@pytest.mark.parametrize("code", languages.CODES)
def test_every_language_has_the_same_keys_and_placeholders(code):
    assert placeholders(code) == ENGLISH


def test_every_message_that_is_asked_for_exists_and_is_given_its_values():
    asked = [
        (key, {one.arg for one in call.keywords}) for _, call in calls("message") for key in literals(call.args[0])
    ]
    assert [key for key, given in asked if key not in ENGLISH or not ENGLISH[key] <= given] == []


def test_the_page_rewords_only_messages_that_exist_and_names_no_option():
    reworded = {key.removeprefix("page."): names for key, names in ENGLISH.items() if key.startswith("page.")}
    assert [key for key, names in reworded.items() if key not in ENGLISH or not names <= ENGLISH[key]] == []
    assert [code for code in languages.CODES if "--" in str(languages.load(code, "messages/page"))] == []


@pytest.mark.parametrize("code", languages.CODES)
def test_no_failure_of_a_model_names_an_option_or_a_variable_on_the_page(code):
    with read_in(code, on_page=True):
        said = [message(key, detail="") for key in ENGLISH if key.startswith("models.failures.")]
    assert [one for one in said if "--" in one or "_KEY" in one] == []


def test_no_message_is_unused():
    named = {node.value for _, node in NODES if isinstance(node, ast.Constant)}
    # A key that is computed starts with its table, as in f"models.roles.{role}".
    unused = [key for key in ENGLISH if key not in named and f"{key.rpartition('.')[0]}." not in named]
    assert [key for key in unused if not key.startswith("page.")] == []


def test_no_error_is_raised_with_a_literal_sentence():
    def is_literal(node):
        return isinstance(node, ast.Constant | ast.JoinedStr)

    assert [f"{path.name}:{call.lineno}" for path, call in calls(*ERRORS) if any(map(is_literal, call.args))] == []


def test_french_has_its_own_numbers_quotes_and_plurals():
    with read_in("fr"):
        assert message("command.price", low=0.5, high=2) == "0,5000 à 2,0000 USD"
        assert [message("common.more", count=count) for count in (1, 1200)] == [" et 1 autre", " et 1\u202f200 autres"]
        assert message("common.nearest", name="l'été\n{x}") == "Vouliez-vous dire « l'été\\n{x} » ?"
    assert message("common.more", count=1200) == " and 1,200 more"


def test_the_system_s_common_reasons_are_translated():
    errors = OSError(errno.ENOSPC, "No space left on device"), OSError(errno.EXDEV, "Cross-device link")
    with read_in("fr"):
        assert list(map(cause_of, errors)) == ["le disque est plein", "Cross-device link"]


def test_a_program_is_told_in_english_whatever_it_has_loaded():
    guess("Le prix de la théière est de 34 €.")
    settle("fr")
    assert reader() == "en"
