import json
from pathlib import Path

import pytest

from arbitre.files.text import decode
from tests.offer import events, script


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252", "mac-roman"])
def test_the_encoding_is_detected(encoding):
    text = "Théière en fonte émaillée, à 75,90 €.\nLivrée dès février.\n"
    assert decode(text.replace("\n", "\r\n").encode(encoding), name="a") == text


def test_an_accent_far_into_a_file_still_tells_its_encoding():
    assert decode(b"tea\n" * 100_000 + "café crème".encode("cp1252"), name="a").endswith("café crème")


def test_a_named_encoding_serves_the_sheet_and_spares_a_template_in_utf_8(cli):
    Path("shop.csv").write_bytes("name,price\nчайник,9\n".encode("cp1251"))
    Path("template.yaml").write_text("facts: {made in: Côte d'Or}", encoding="utf-8")
    cli("batch", "shop.csv", "--brief", "template.yaml", "-o", "out.jsonl", "--encoding", "cp1251")
    assert events("out.jsonl")[0]["text"] == "чайник\nPrice: 9\nMade in: Côte d'Or"


def test_a_named_encoding_serves_a_brief_and_its_texts(cli):
    Path("brief.yaml").write_bytes("facts: Łódź\nmust_include: [Łódź]".encode("cp1250"))
    Path("text.txt").write_bytes("From Łódź.".encode("cp1250"))
    assert cli("write", "brief.yaml", "--encoding", "cp1250").out == "Łódź\n"
    assert cli("check", "text.txt", "--brief", "brief.yaml", "--encoding", "cp1250").status == 0


def test_an_approval_remembers_the_encoding_of_its_catalogue(cli):
    Path("courses.csv").write_bytes("title,town\nWelding,Łódź\n".encode("cp1250"))
    Path("tools.py").write_text("import arbitre\nenrol = arbitre.Tool('enrol', lambda: 'ok', {}, sensitive=True)")
    model = script(assistant=[{"tool": "enrol"}, {"tool": "find_course", "arguments": {"topic": "welding"}}, "Done."])
    options = ["--catalogue", "courses.csv", "--encoding", "cp1250", "--tools", "tools.py", "--model", model]
    [pending] = json.loads(cli("ask", "Enrol me", *options, "--json").out)["calls"]
    assert json.loads(cli("approve", pending["id"], "--json").out)["calls"][1]["result"][0]["town"] == "Łódź"


@pytest.mark.parametrize("name", ["klingon", "hex"])
def test_an_unknown_encoding_is_named(cli, name):
    Path("brief.txt").write_text("Tea")
    ran = cli("write", "brief.txt", "--encoding", name)
    assert (ran.status, f"--encoding {name}: not known" in ran.err) == (2, True)
