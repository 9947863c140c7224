import asyncio
import json
from pathlib import Path

import openpyxl
import pytest

from arbitre import ArbitreError
from arbitre.batch import Edit, ModelOptions, Source, Template, export, open_records, prepare, run
from tests.batch.shop import output

EXAMPLES = Path(__file__).parents[2] / "examples" / "batch"
COPY = "name,price,copy\nTern,£89,Tern costs £89.\nWren,£34,Wren costs £43.\nLark,£5,\n"


def checked(sheet=COPY, columns=("copy",), template=None):
    Path("upload").write_text(sheet)
    plan = prepare(Source(Path("upload"), template or Template(), check=columns, name="copy.csv"), ModelOptions())
    asyncio.run(run(plan))
    return plan.batch.id


@pytest.mark.parametrize(
    ("template", "texts"), [("template.yaml", ["text"]), ("fields.yaml", ["title", "meta_description", "body"])]
)
def test_the_examples_run_with_no_key_and_pass_their_own_check(cli, template, texts):
    brief = ["--brief", EXAMPLES / template]
    assert cli("batch", EXAMPLES / "products.csv", *brief, "-o", "out.csv").status == 0
    first = output()[0]
    assert list(first)[9:] == [
        *texts,
        "status",
        "rounds",
        "findings",
        *(f"rejected_{name}" for name in texts),
        "review",
    ]
    assert (first["sku"], "Tern" in first[texts[0]]) == ("007", True)
    assert cli("batch", "out.csv", *brief, "--check", texts[0], "-o", "again.xlsx").status == 0


def test_a_column_is_checked_with_no_model_and_is_no_fact_for_itself(cli):
    Path("copy.csv").write_text(COPY)
    ran = cli("batch", "copy.csv", "--check", "Copy", "-o", "out.csv", "--model", "gemini:needs-a-key")
    assert (ran.status, [row["status"] for row in output()]) == (1, ["accepted", "rejected", "rejected"])
    events = [json.loads(line) for line in Path("outputs/trace.jsonl").read_text().splitlines()]
    assert [event["event"] for event in events] == ["start", "verdict", "end"] * 3


def test_each_field_is_checked_in_the_column_named_for_it():
    template = Template.of({"fields": {"title": {"words": [1, 2]}, "body": {}}})
    batch = checked("price,h1,body\n£89,A long title here,It costs £89.\n", ("title=h1",), template)
    export(batch, Path("out.csv"))
    assert output()[0]["findings"].startswith("[title] length.many_words:")


def test_the_sheets_own_columns_are_never_overwritten():
    export(checked("price,Status,text\n£89,in stock,It costs £89.\n", ("text",)), Path("out.jsonl"))
    assert json.loads(Path("out.jsonl").read_text()) == {
        "price": "£89",
        "Status": "in stock",
        "text": "It costs £89.",
        "arbitre.text": "It costs £89.",
        "arbitre.status": "accepted",
        "rounds": 0,
        "findings": "",
        "rejected_text": "",
        "review": "unread",
    }


def test_a_workbook_keeps_its_numbers_and_marks_its_rejected_rows(cli):
    book = openpyxl.Workbook()
    for row in (["discount", "copy"], [0.2, "Save 20%."], [0.3, "Save 35%."]):
        book.active.append(row)
    book.active["A2"].number_format = book.active["A3"].number_format = "0%"
    book.save("in.xlsx")
    cli("batch", "in.xlsx", "--check", "copy", "-o", "out.xlsx")
    rows = list(openpyxl.load_workbook("out.xlsx").active)[1:]
    assert [(row[0].value, row[0].number_format, row[3].value, row[3].fill.fill_type) for row in rows] == [
        (0.2, "0%", "accepted", None),
        (0.3, "0%", "rejected", "solid"),
    ]


def test_stored_rows_are_found_by_status_and_by_rule_with_their_brief_and_result():
    batch = checked()
    with open_records() as records:
        (listed,) = records.batches()
        assert (listed.id, listed.layout.name, listed.size, listed.counts["rejected"]) == (batch, "copy.csv", 3, 2)
        assert (records.numbers(batch, status="rejected"), records.numbers(batch, code="figure")) == ([3, 4], [3])
        assert records.codes(batch) == {"figure": 1, "figure.changed": 1, "length": 1, "length.empty": 1}
        row = records.row(batch, 3)
        assert (row.brief.facts, "43" in row.result.findings[0].quote) == ({"name": "Wren", "price": "£34"}, True)
        with pytest.raises(ArbitreError, match="no row 9"):
            records.row(batch, 9)


def test_a_persons_edit_takes_the_place_of_a_result():
    mended = Edit("Wren costs £34.", "signed", (), publishable=True)
    export(checked(), Path("out.csv"), edit=lambda row: mended if row.number == 3 else None)
    assert [(row["text"], row["status"]) for row in output()] == [
        ("Tern costs £89.", "accepted"),
        ("Wren costs £34.", "signed"),
        ("", "rejected"),
    ]


def test_a_column_of_customers_reviews_is_kept_and_ours_is_no_fact_when_read_back():
    export(checked("price,review,copy\n£89,Lovely,It costs £89.\n"), Path("out.csv"))
    assert list(output()[0].items())[-1] == ("arbitre.review", "unread")

    batch = checked(Path("out.csv").read_text("utf-8-sig"), ("text",))
    export(batch, Path("out.csv"))
    reviews = {name: cell for name, cell in output()[0].items() if name.endswith("review")}
    assert reviews == {"review": "Lovely", "previous.arbitre.review": "unread", "arbitre.review": "unread"}
    with open_records() as records:
        assert "unread" not in records.row(batch, 2).brief.facts.values()


def test_a_runaway_draft_does_not_cost_the_others_their_workbook():
    runaway = Edit("word " * 10_000, "rejected", (), publishable=False)
    export(checked(), Path("out.xlsx"), edit=lambda row: runaway if row.number == 3 else None)
    assert openpyxl.load_workbook("out.xlsx").active["H3"].value.endswith("word …")


def test_an_earlier_batchs_verdict_is_kept_as_the_previous_one():
    earlier = "price,text,status,rounds,findings,rejected_text\n£99,It costs £89.,accepted,1,,\n"
    export(checked(earlier, ("text",)), Path("out.csv"))
    (row,) = output()
    assert (row["text"], row["status"], row["rejected_text"]) == ("", "rejected", "It costs £89.")
    assert (row["previous.text"], row["previous.status"]) == ("It costs £89.", "accepted")

    export(checked(Path("out.csv").read_text("utf-8-sig"), ("rejected_text",)), Path("out.csv"))
    assert [(name, cell) for name, cell in output()[0].items() if name.endswith("status")] == [
        ("previous.previous.status", "accepted"),
        ("previous.status", "rejected"),
        ("status", "rejected"),
    ]


def test_a_check_names_the_columns_that_vouch_for_the_text(cli, monkeypatch):
    monkeypatch.setenv("ARBITRE_LANGUAGE", "en")
    Path("copy.csv").write_text("price,desc,desc_fr\n£99,It costs £89.,Il coûte £89.\n")
    assert "the facts are in 'price'" in cli("batch", "copy.csv", "--check", "desc", "-o", "out.csv").err


def test_a_cell_that_the_output_cannot_hold_is_found_before_the_store_is_made(cli):
    Path("shop.csv").write_text(f"name,notes\nMug,{'word ' * 7000}\n")
    ran = cli("batch", "shop.csv", "-o", "out.xlsx")
    assert (ran.status, "row 2, notes" in ran.err, Path("outputs").exists()) == (2, True, False)
