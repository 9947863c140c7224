import importlib.metadata
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from arbitre import languages
from tests.offer import EXAMPLES


def test_checking_a_text_loads_neither_adk_nor_pydantic():
    program = (
        "import sys, arbitre; arbitre.check('89 € HT par mois', arbitre.Brief(facts='89 € HT par mois'));"
        "print([name for name in ('google.adk', 'openai', 'pydantic') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_the_version_is_the_package_s(cli):
    assert cli("--version").out == f"arbitre {importlib.metadata.version('arbitre')}\n"


def test_bash_completes_a_command_once_completion_is_installed(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("SHELL", "/bin/bash")
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    assert [cli("--install-completion").status for _ in range(2)] == [0, 0]
    assert (tmp_path / ".bashrc").read_text().count("arbitre") == 1
    typing = "source .bashrc; COMP_WORDS=(arbitre wr); COMP_CWORD=1; _arbitre_completion arbitre; echo $COMPREPLY"
    assert subprocess.check_output(["bash", "-c", typing], text=True) == "write\n"


def test_importing_changes_nothing_in_the_host():
    program = (
        "import logging, os; before = dict(os.environ); import arbitre.adk, arbitre.web.app, arbitre.assistant.agent;"
        "print(before == os.environ, logging.getLogger('google_genai').handlers)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True []\n"


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_no_color_turns_colour_off(cli, monkeypatch, no_color, coloured):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    ran = cli("write", EXAMPLES / "offer/brief.yaml")
    assert bool(re.search(r"\x1b\[[\d;]*3\dm", ran.err)) == coloured


@pytest.mark.parametrize(
    "topic", ["prompts", "workshop", "findings", "assistant", "batch", "page", "starter", "builtin"]
)
def test_every_language_has_the_same_messages(topic):
    def keys(table):
        """A message may have plural forms in one language only, and some tables hold no messages."""
        inner = {key: value for key, value in table.items() if isinstance(value, dict) and "other" not in value}
        return {
            *table,
            *(
                f"{key}.{name}"
                for key in inner.keys() - {"notation", "examples", "words", "labels"}
                for name in keys(inner[key])
            ),
        }

    first, *others = (keys(languages.load(code, topic)) for code in languages.CODES)
    assert others == [first]


def test_a_verdict_does_not_depend_on_what_ran_before():
    program = (
        "import arbitre; from arbitre.text.lexicon import lexicon; lexicon('fr'); lexicon('fr', mixed=True);"
        "print(arbitre.check('2/3 des clients', arbitre.Brief(facts='deux tiers des clients', language='fr')).passed)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "True\n"
