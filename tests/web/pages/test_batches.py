import json
import re
from pathlib import Path

import openpyxl
import pytest

from tests.offer import EXAMPLES, PASS, WEAK, script
from tests.provider import Say
from tests.web.visitor import SHEET, Screen, downloaded, ended, finished, listed, resumed, upload, words

on_one_client = pytest.mark.parametrize("provider", ["openai"], indirect=True)


@pytest.fixture
def shop(client):
    """Row 2 is accepted; 3 and 5 have a wrong price, and 4 a forbidden term."""
    return finished(client, upload(client, check="copy", must_avoid="best"))


def only_batch(client):
    return re.search(r'href="(/page/batches/\w+)"', client.get("/page/batches").text)[1]


def test_rows_are_filtered_by_status_and_by_rule(client, shop):
    assert listed(client, shop) == [2, 3, 4, 5]
    assert listed(client, shop, status="rejected") == [3, 4, 5]
    assert listed(client, shop, status="rejected", rule="figure") == [3, 5]
    assert listed(client, shop, status="accepted", rule="figure") == []


def test_filters_and_counts_follow_the_edits(client, shop):
    Screen(client, f"{shop}/rows/3").edit("A teapot for £34.")
    Screen(client, f"{shop}/rows/2").edit("The best kettle for £89.")
    assert listed(client, shop, status="rejected") == [2, 4, 5]
    assert listed(client, shop, status="corrected") == [3]
    assert listed(client, shop, rule="forbidden") == [2, 4]
    page = words(client.get(shop).text)
    assert "All 4 Rejected 3 Corrected 1 Rule Any Forbidden term 2 Figure 1" in page
    assert "A teapot for £34." in page


def test_stepping_keeps_to_the_filter_even_from_a_row_that_has_left_it(client, shop):
    Screen(client, f"{shop}/rows/3").edit("A teapot for £34.")
    links = re.findall(r'rel="(prev|next)" href="([^"]*)"', client.get(f"{shop}/rows/3?rule=figure").text)
    assert links == [("next", f"{shop}/rows/5?rule=figure")]


def test_a_long_batch_comes_a_page_at_a_time(client):
    sheet = "product,copy\n" + "".join(f"Pan {number},A pan.\n" for number in range(60))
    address = finished(client, upload(client, sheet, check="copy"))
    assert listed(client, address) == list(range(2, 52))
    assert listed(client, address, page=2) == listed(client, address, page=9) == list(range(52, 62))
    assert f'href="{address}?page=2#row-52"' in client.get(f"{address}/rows/52").text


def test_the_download_accepts_an_edit_only_if_it_passes_or_is_signed_off(client, shop):
    Screen(client, f"{shop}/rows/2").edit("A kettle for £1.")
    Screen(client, f"{shop}/rows/3").edit("A teapot for £34.")
    for number in (4, 5):
        Screen(client, f"{shop}/rows/{number}").waive()
    Screen(client, f"{shop}/rows/5").sign("Grace")
    rows = downloaded(client, shop)
    assert [(row["status"], row["text"], row["rejected_text"]) for row in rows] == [
        ("rejected", "", "A kettle for £1."),
        ("accepted", "A teapot for £34.", ""),
        ("rejected", "", "The best mug for £12."),
        ("accepted", "A pan for £15.", ""),
    ]
    assert (rows[1]["copy"], rows[1]["findings"]) == ("A teapot for £43.", "Edited in review.")
    assert rows[3]["findings"].startswith("Signed off by Grace")
    assert rows[3]["findings"].endswith("(waived by Ada: Agreed with sales)")


def test_a_lapsed_sign_off_is_not_in_the_download(client, shop):
    screen = Screen(client, f"{shop}/rows/5")
    screen.waive()
    screen.sign()
    screen.edit("A pan for £16.")
    row = downloaded(client, shop)[3]
    assert (row["status"], row["text"], "Signed" in row["findings"]) == ("rejected", "", False)


def test_an_edit_is_no_formula_in_the_workbook(client, shop):
    Screen(client, f"{shop}/rows/2").edit("=A kettle")
    response = client.get(f"{shop}/download.xlsx")
    Path("out.xlsx").write_bytes(response.content)
    cell = openpyxl.load_workbook("out.xlsx").active["D2"]
    assert (cell.value, cell.data_type) == ("=A kettle", "s")
    assert 'filename="shop-arbitre.xlsx"' in response.headers["Content-Disposition"]


def test_a_batch_from_the_command_line_is_listed_and_reviewed_field_by_field(client, cli):
    cli("batch", EXAMPLES / "batch/products.csv", "--brief", EXAMPLES / "batch/fields.yaml", "-o", "out.csv")
    address = only_batch(client)
    texts = {name: downloaded(client, address)[0][name] for name in ("title", "meta_description", "body")}
    Screen(client, f"{address}/rows/2").edit(texts | {"title": "Our Tern gooseneck kettle"})
    row = downloaded(client, address)[0]
    assert (row["title"], row["body"], row["status"]) == ("Our Tern gooseneck kettle", texts["body"], "accepted")


def test_a_signed_text_survives_its_row_being_written_again(client, cli):
    Path("shop.csv").write_text("product,price\nKettle,£89\n", encoding="utf-8")
    command = ["batch", "shop.csv", "-o", "out.csv", "--max-rounds", "1", "--retry-rejected", "--model"]
    cli(*command, script(writer=["A kettle for £89."], critic=[WEAK]))
    address = only_batch(client)
    assert downloaded(client, address)[0]["status"] == "rejected"
    Screen(client, f"{address}/rows/2").sign()
    assert cli(*command, script(writer=["Another kettle."], critic=[PASS])).status == 0
    assert downloaded(client, address)[0]["text"] == "A kettle for £89."


def test_a_row_that_makes_no_brief_says_why(client):
    address = finished(client, upload(client, SHEET + "Lid,#REF!,A lid.\n", check="copy"))
    assert listed(client, address, status="invalid") == [6]
    assert "holds the error #REF!" in client.get(f"{address}/rows/6").text
    assert client.post(f"{address}/rows/6/edit", json={"seen": "", "text": "A lid."}).status_code == 409


def test_what_is_not_there_is_not_found(client, shop):
    paths = ["/page/batches/none", "/page/batches/none/download.csv", f"{shop}/rows/99"]
    assert [client.get(path).status_code for path in paths] == [404] * 3


@pytest.mark.parametrize(
    ("sheet", "form", "said"),
    [
        (b"%PDF-1.7", {}, "shop.csv: a PDF"),
        ("product,price\n", {}, "no rows"),
        (SHEET, {"check": "cpy"}, "Did you mean 'copy'?"),
        (SHEET, {"must_include": "{brand}"}, "no column 'brand'"),
        (SHEET, {"model": "openai:x"}, "Unknown key 'model'"),
        (SHEET, {"max_cost": "0"}, "above 0"),
    ],
    ids=range(6),
)
def test_a_faulty_upload_is_named_and_leaves_no_batch(client, sheet, form, said):
    response = upload(client, sheet, **form)
    assert (response.status_code, said in response.json()["detail"]) == (422, True)
    assert "No batch yet" in client.get("/page/batches").text


def test_a_sheet_with_too_many_rows_is_sent_to_the_command_line(client, monkeypatch):
    monkeypatch.setattr("arbitre.web.pages.upload.MAX_ROWS", 3)
    assert upload(client).status_code == 413


def test_an_uploads_name_is_no_path(client):
    address = finished(client, upload(client, name="../../escape.csv", check="copy"))
    assert "<h1>escape.csv</h1>" in client.get(address).text
    assert list(Path().rglob("escape*")) == []


@on_one_client
def test_a_paid_batch_shows_its_price_first_and_hides_what_it_is_told_to(serve, provider):
    provider.answer = lambda seen: PASS if seen.schema else "A fine piece for the kitchen."
    client = serve(model=provider.spec)
    template = {"template": ("template.yaml", "hide: [copy]\nvoice: Cheerful")}
    estimate = words(upload(client, hide=["price"], files=template).json()["html"])
    assert f"4 texts to write with {provider.spec} 8 to 32 model calls. About US$0.00" in estimate
    assert "The model will see: product." in estimate
    assert provider.requests == []

    address = finished(client, upload(client, hide=["price"], files=template, confirmed="yes"))
    assert listed(client, address, status="accepted") == [2, 3, 4, 5]
    assert [("£" in seen.user, "Cheerful" in seen.user) for seen in provider.requests] == [(False, True)] * 8


@on_one_client
def test_a_batch_stops_at_its_spending_limit(serve, provider):
    provider.answer = lambda seen: Say(
        "A fine piece." if not seen.schema else json.dumps(seen.accounted(PASS)), tokens=(100, 4500)
    )
    client = serve(model=provider.spec)
    page = client.get(finished(client, upload(client, confirmed="yes", max_cost="0.01"))).text
    assert "3 rows are still to do One more row could have passed the spending limit." in words(page)


@on_one_client
def test_a_batch_is_stopped_and_resumed_but_only_with_its_own_models(serve, provider, held):
    client = serve(model=provider.spec)
    address = upload(client, confirmed="yes").json()["next"]
    assert held.asked.wait(30)
    assert "0 of 4 rows done" in client.get(address).text
    assert client.post(f"{address}/resume", json={}).status_code == 409
    client.post(f"{address}/abandon", json={})
    ended(client, address)
    assert "4 rows are still to do" in client.get(address).text
    assert serve().post(f"{address}/resume", json={}).status_code == 409

    provider.answer = lambda seen: PASS if seen.schema else "A fine piece."
    resumed(client, address)
    assert listed(client, address, status="accepted") == [2, 3, 4, 5]


def written(client, cli, text, *critic, sheet="product,price\nKettle,£89\n"):
    Path("shop.csv").write_text(sheet, encoding="utf-8")
    cli("batch", "shop.csv", "-o", "out.csv", "--max-rounds", "1", "--model", script(writer=[text], critic=critic))
    return only_batch(client)


def test_a_low_score_is_stated_and_an_edit_does_not_answer_it(client, cli):
    address = written(client, cli, "A kettle for £89.", WEAK)
    screen = Screen(client, f"{address}/rows/2")
    for text in ("A kettle for £89.", "A kettle  for £89. ", "For £89, a kettle."):
        screen.edit(text)
        shown = words(screen.html)
        assert (screen.standing, "No finding" in shown, "Ready to sign off" in shown) == ("rejected", False, False)
        assert "rejected by the critic: clarity scored 2" in shown.lower()
        assert "Rejected by the critic: clarity scored 2" in words(client.get(address).text)
        (row,) = downloaded(client, address)
        assert (row["status"], "clarity scored 2" in row["findings"]) == ("rejected", True)


def test_white_space_corrects_what_a_check_asked_of_it(client):
    sheet = "product,copy\nKettle,A TernKettle.\n"
    screen = Screen(client, f"{finished(client, upload(client, sheet, check='copy', must_include='Tern'))}/rows/2")
    assert screen.standing == "rejected"
    screen.edit("A Tern Kettle.")
    assert screen.standing == "corrected"


def test_a_waived_finding_is_listed_once_and_its_sign_off_outlives_a_swap_of_columns(client, cli):
    address = written(client, cli, "A kettle for £98.")
    screen = Screen(client, f"{address}/rows/2")
    screen.waive()
    screen.sign()
    written(client, cli, "A kettle for £98.", sheet="price,product\n£89,Kettle\n")
    (row,) = downloaded(client, address)
    assert (row["status"], [line[:6] for line in row["findings"].splitlines()]) == ("accepted", ["Signed", "figure"])


@on_one_client
def test_a_failed_row_that_a_person_wrote_is_not_paid_for(serve, provider):
    client = serve(model=provider.spec)
    address = finished(client, upload(client, "product\nKettle\nTeapot\n", confirmed="yes"))
    screen = Screen(client, f"{address}/rows/2")
    screen.edit("A kettle.")
    screen.sign()
    assert "1 row is still to do" in client.get(address).text
    provider.requests.clear()
    provider.answer = lambda seen: PASS if seen.schema else "A teapot."
    resumed(client, address)
    assert ["Teapot" in seen.user for seen in provider.requests] == [True, True]
    assert "still to do" not in client.get(address).text


CHECK = ["batch", "shop.csv", "--check", "copy", "-o", "out.csv"]


@pytest.fixture
def checked(client, cli):
    """Rows 3 and 5 have a wrong price."""
    Path("shop.csv").write_text(SHEET, encoding="utf-8")
    cli(*CHECK)
    return only_batch(client)


def test_the_command_writes_the_file_that_the_page_gives_and_counts_by_it(client, cli, checked):
    Screen(client, f"{checked}/rows/3").edit("A teapot for £34.")
    screen = Screen(client, f"{checked}/rows/5")
    screen.waive()
    ran = cli(*CHECK)
    assert (ran.status, "3 accepted · 1 rejected" in ran.out, "1 row row 5:" in words(ran.out)) == (1, True, True)
    assert downloaded(client, checked)[3]["findings"].endswith("(waived by Ada: Agreed with sales)")
    screen.sign()
    ran = cli(*CHECK, "--json")
    assert (ran.status, json.loads(ran.out)["counts"]["accepted"], json.loads(ran.out)["kept"]) == (0, 4, None)
    assert Path("out.csv").read_bytes() == client.get(f"{checked}/download.csv").content


def test_an_edit_that_breaks_a_text_is_the_command_s_refusal_too(client, cli):
    address = written(client, cli, "A kettle for £89.", PASS)
    Screen(client, f"{address}/rows/2").edit("A kettle for £98.")
    ran = cli("batch", "shop.csv", "-o", "out.csv", "--model", script())
    assert (ran.status, "1 rejected" in ran.out, "£98" in ran.out) == (1, True, True)


def test_an_output_is_kept_when_a_row_that_a_person_worked_on_has_left_the_batch(client, cli, checked):
    Screen(client, f"{checked}/rows/3").edit("For £34, a teapot.")
    cli(*CHECK)
    Path("shop.csv").write_text("".join(line for line in SHEET.splitlines(True) if "£34" not in line), encoding="utf-8")
    assert "kept as out.kept-1.csv" in cli(*CHECK).err
    assert "For £34, a teapot." in Path("out.kept-1.csv").read_text(encoding="utf-8")


@on_one_client
@pytest.mark.parametrize(
    "act",
    [Screen.waive, lambda screen: screen.edit("A kettle for £97."), lambda screen: (screen.waive(), screen.sign())],
    ids=["waived", "edited", "signed"],
)
def test_the_command_tries_no_row_again_that_a_person_worked_on(client, cli, provider, act):
    Path("shop.csv").write_text("product,price\nKettle,£89\nTeapot,£34\n", encoding="utf-8")
    provider.answer = lambda seen: "It costs £98."
    command = ["batch", "shop.csv", "-o", "out.csv", "--max-rounds", "1", "--model", provider.spec]
    cli(*command)
    act(Screen(client, f"{only_batch(client)}/rows/2"))
    provider.requests.clear()
    assert '"to_do": 1' in cli(*command, "--retry-rejected", "--dry-run", "--json").out
    assert "1 row that a person has worked on" in cli(*command, "--retry-rejected").err
    assert ["Teapot" in seen.user for seen in provider.requests] == [True]


@on_one_client
def test_the_command_does_not_pay_for_a_failed_row_that_a_person_wrote(client, cli, provider):
    Path("shop.csv").write_text("product\nKettle\n")
    provider.answer = lambda seen: Say(status=401)
    command = ["batch", "shop.csv", "-o", "out.csv", "--model", provider.spec]
    cli(*command)
    Screen(client, f"{only_batch(client)}/rows/2").edit("A kettle.")
    provider.requests.clear()
    assert (cli(*command).status, provider.requests, "A kettle." in Path("out.csv").read_text("utf-8")) == (0, [], True)


def test_a_private_column_is_shown_as_hidden_already(client):
    shown = client.post("/page/uploads/columns", files={"sheet": ("shop.csv", "name,PA HT\nMug,4\n")}).text
    assert ("Kept back, as private PA HT" in words(shown), re.findall(r'name="hide" value="(.*?)"', shown)) == (
        True,
        ["name"],
    )


@on_one_client
def test_a_row_shows_each_sentences_facts_and_an_edited_sentence_is_unread(client, cli, provider):
    Path("shop.csv").write_text("product,price,copy\nKettle,£89,It sings. It costs £89.\n", encoding="utf-8")
    read = {"S1": {"facts": [1], "status": "contradicted"}, "S2": {"facts": [2], "status": "supported"}}
    provider.says({"scores": {"clarity": 5, "relevance": 5, "style": 5}, "sentences": read})
    cli("batch", "shop.csv", "--check", "copy", "--critic", provider.spec, "-o", "out.csv")
    screen = Screen(client, f"{only_batch(client)}/rows/2")
    assert "It sings. · contradicted ← product: Kettle It costs £89. · supported ← price: £89" in words(screen.html)
    screen.edit("Look! It sings! It costs £89.")
    assert (screen.standing, "Look! · not read by the critic" in words(screen.html)) == ("rejected", True)
    screen.edit("It costs £89.")
    assert (screen.standing, screen.findings) == ("rejected", [])
