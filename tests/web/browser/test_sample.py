"""Signing a batch after reading a sample, in a browser."""

from collections import Counter
from pathlib import Path

import pytest

from tests.batch.shop import one_client, start
from tests.web.mugs import command, home, mugs
from tests.web.visitor import rows_of

expect = pytest.importorskip("playwright.sync_api").expect

pytestmark = one_client


def run(provider, rows):
    with start(*command(provider, rows)) as process:
        said = process.communicate()[0]
    assert process.returncode == 0, said
    return home()


def test_read_a_sample_by_keyboard_then_sign_the_rest_and_download(visit, provider):
    address = run(provider, [*mugs(20), {"sku": "J", "name": "jug", "price": "£9", "weight": "7 kg"}])
    page = visit(address)
    page.get_by_role("button", name="Read and sign off").click()
    expect(page.locator("#sampling")).to_contain_text("1 text to read on its own")
    page.get_by_role("link", name="Skip to the sample").click()
    for read in range(16):
        expect(page.locator("#sampling")).to_contain_text(f"Sample: {read} of 16 read")
        page.wait_for_load_state()
        page.keyboard.press("s")
        page.keyboard.type("\n" if read else "Ada\n")

    expect(page.locator("#statement")).to_contain_text("None of 16 was wrong: at most 5% of these 20 texts are")
    expect(page.get_by_label("Your name")).to_have_value("Ada")
    page.get_by_role("button", name="Sign off the other 4 texts").press("Enter")
    page.get_by_role("link", name="Back to the batch").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV", exact=True).click()
    marks = [row["review"] for row in rows_of(Path(download.value.path()).read_bytes())]
    assert Counter(marks) == {"signed": 16, "signed_by_sample": 4, "unread": 1}

    page.goto(f"{address}/rows/{marks.index('signed_by_sample') + 2}")
    expect(page.locator("#by-sample")).to_contain_text("Signed by sample by Ada")
    page.get_by_role("button", name="Sign off").click()
    expect(page.locator("#standing")).to_have_text("Signed off")
    expect(page.locator("#by-sample")).to_be_hidden()


def test_a_wrong_text_widens_the_sample_and_stays_counted_once_corrected(visit, provider):
    page = visit(run(provider, mugs(20)))
    page.get_by_role("button", name="Read and sign off").click()
    page.wait_for_url("**/sample/*")
    page.keyboard.press("x")
    page.keyboard.press("Enter")
    expect(page.locator("#signing [name=reviewer]")).to_be_focused()
    page.keyboard.type("Ada")
    page.get_by_role("button", name="This one is wrong").click()
    expect(page.locator("#sampling")).to_contain_text("Sample: 1 of 20 read")
    expect(page.locator("#by-sample")).to_contain_text("Ada found this text wrong")

    page.locator(".editor textarea").fill("A fine mug.")
    expect(page.locator("#saving")).to_have_text("Checked and saved")
    expect(page.locator("#standing")).to_have_text("Rejected")
    page.get_by_role("button", name="Sign off").click()
    expect(page.get_by_role("button", name="This one is wrong")).to_be_visible()
    expect(page.locator("#sampling")).to_contain_text("1 text was wrong")
