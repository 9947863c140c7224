"""Input past each limit, given to the real command under a cap on its memory and its processor time."""

import os
import resource
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.offer import EXAMPLES

MEMORY, SECONDS = 1_500_000_000, 20
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


def run(*arguments, **environment):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    command = [sys.executable, "-m", "arbitre", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", preexec_fn=cap, env=os.environ | environment)


def endless(path):
    with path.open("wb") as file:
        file.write(b"facts: " * 1000)
        file.truncate(5_000_000_000)  # Sparse: it takes no room.


def bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
        book.writestr("xl/worksheets/sheet1.xml", b" " * 60_000_000)


CHECK_BRIEF = ("check", "text.txt", "--brief", "{}")
BATCH = ("batch", "{}", "-o", "out.csv")


@pytest.mark.parametrize(
    ("name", "content", "command", "message"),
    [
        ("huge.yaml", endless, CHECK_BRIEF, "limit"),
        ("aliases.yaml", lambda: ALIASES, CHECK_BRIEF, "aliases expanded"),
        ("deep.yaml", lambda: "facts: " + "[" * 1_000_000, CHECK_BRIEF, "nest"),
        ("deep.json", lambda: '{"facts": ' + "[" * 1_000_000, CHECK_BRIEF, "nested"),
        ("deep.toml", lambda: "facts = " + "[" * 1_000_000, CHECK_BRIEF, "nested"),
        ("dotted.toml", lambda: "facts" + ".a" * 500_000 + " = 1", CHECK_BRIEF, "nested"),
        ("huge.txt", endless, ("check", "{}", "--brief", "text.txt"), "limit"),
        ("long.txt", lambda: "1 " * 150_000, ("check", "{}", "--brief", "text.txt"), "200,000 characters"),
        ("huge.csv", endless, BATCH, "500"),
        ("cell.csv", lambda: "name,notes\nTern," + "x" * 200_000, BATCH, "100,000"),
        ("bomb.xlsx", bomb, BATCH, "unpack"),
        ("huge.jsonl", endless, ("audit", "{}"), "limit"),
    ],
    ids=lambda value: value if isinstance(value, str) and "." in value else "",
)
def test_past_a_limit_the_refusal_is_one_clear_line(name, content, command, message):
    Path("text.txt").write_text("Tern")
    content(Path(name)) if content in (endless, bomb) else Path(name).write_text(content())
    ran = run(*(part.format(name) for part in command))
    Path(name).unlink()
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1), ran.stderr[-500:]
    assert message in ran.stderr


def test_a_plain_locale_and_accents_in_paths_change_nothing():
    Path("brève d'été.yaml").write_bytes((EXAMPLES / "offer/brief.yaml").read_bytes())
    plain = {"LANG": "C", "LC_ALL": "C"}
    written = run("write", "brève d'été.yaml", "--trace", "tracé/à lire.jsonl", **plain)
    asked = run("ask", "Une formation sur la recherche sémantique ?", "--json", **plain)
    assert (written.returncode, run("audit", "tracé/à lire.jsonl", **plain).returncode) == (0, 0)
    assert "Sérénité" in written.stdout
    assert "tracé/à lire.jsonl" in written.stderr
    assert '"topic": "recherche sémantique"' in asked.stdout
