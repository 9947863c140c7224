"""Next week's version of a sheet."""

import json
from pathlib import Path

import pytest

from arbitre import audit, upkeep
from arbitre.store.database import connect
from tests.batch.owner import TRACE, actions, edit, model, role, save, section, sign, table
from tests.batch.shop import one_client
from tests.provider import Say

pytestmark = one_client
NONE = {"kept": 0, "figures": 0, "reread": 0, "new": 0, "edited": 0}


def mug(sku="A1", name="Tern", price="£18", making="hand-thrown", delivery="next week", stock="7", copy=""):
    return locals()


def write(known):
    return f"The {known['name'][0]} costs {known['price'][0]}. It is {known['making'][0]}."


@pytest.fixture
def week(cli, provider):
    """Run a version of the sheet, and return the roles that were called. `week.ran` has the summary."""
    provider.answer = model(write)

    def run(*rows, options=(), name="s.csv", template="", spec=provider.spec):
        save(name, rows)
        Path("t.yaml").write_text(f"language: en\nhide: [sku]\ncolumn: copy\n{template}", encoding="utf-8")
        provider.requests.clear()
        command = ["batch", name, "--brief", "t.yaml", "-o", "out.csv", "--export", "back.csv", "--json", *options]
        command += ["--model", spec] * bool(spec)
        foreseen = json.loads(cli(*command, "--dry-run").out)
        ran = cli(*command)
        run.ran = json.loads(ran.out)
        assert (foreseen["changes"], foreseen["to_do"]) == (run.ran["changes"], run.ran["to_do"])
        assert audit(TRACE).problems == ()
        return [role(seen) for seen in provider.requests]

    return run


def texts():
    return [row["copy"] for row in table("back.csv")]


def findings():
    return [row["findings"] for row in table("out.csv")]


def test_a_fact_that_the_text_does_not_rest_on_leaves_it_with_its_edits_and_its_sign_off(week):
    week(mug(), mug("B2", "Wren"))
    sign(2)
    edit(3, "Meet the Wren, at £18.")
    sign(3, "Bo")
    assert week(mug("B2", "Wren", stock="0", delivery="soon"), mug(stock="1", delivery="soon")) == []
    assert texts() == ["Meet the Wren, at £18.", "The Tern costs £18. It is hand-thrown."]
    assert [actions(number).read().sign_off.reviewer for number in (2, 3)] == ["Bo", "Ada"]
    assert week.ran["changes"] == NONE | {"kept": 2}


def test_a_new_figure_is_put_in_and_asks_for_a_new_sign_off_that_shows_all_that_changed_since_the_last(week):
    week(mug())
    sign(2)
    assert (week(mug(price="£19.50")), week.ran["changes"]) == ([], NONE | {"figures": 1})
    assert (texts(), actions(2).read().standing) == (["The Tern costs £19.50. It is hand-thrown."], "accepted")
    assert (week(mug(price="£21"), name="later.csv"), week(mug(price="£21", delivery="soon"), name="later.csv")) == (
        [],
        [],
    )
    assert findings() == ["Changed since Ada signed it, so to sign again: £18. → £21.00."]
    assert (sign(2).change, list(Path().glob("*kept*"))) == (None, [])


def test_a_reworded_fact_is_read_again_and_only_a_text_that_is_now_wrong_is_revised(week, provider):
    week(mug(), mug("B2", "Wren"))
    sign(2)
    sign(3)
    later = mug(making="hand-thrown in stoneware"), mug("B2", "Wren", making="slip-cast")
    assert week(*later, options=["--concurrency", 1]) == ["critic", "critic", "reviser", "critic"]
    assert texts() == ["The Tern costs £18. It is hand-thrown.", "The Wren costs £18. It is slip-cast."]
    assert [actions(number).read().standing for number in (2, 3)] == ["signed_off", "accepted"]
    assert findings()[1] == "Changed since Ada signed it, so to sign again: hand-thrown. → slip-cast."
    assert "these facts changed: making" in section(provider.requests[2], "doubts")
    assert week.ran["changes"] == NONE | {"reread": 2}
    assert (week(*later), week(mug(), mug("B2", "Wren"))) == ([], [])


def test_a_text_that_is_read_again_is_not_revised_for_its_style_and_takes_three_calls_at_most(week, provider):
    week(mug(), mug("B2", "Wren"))
    fair = model(lambda known: "The Wren costs £18. It is still hand-thrown.")
    provider.answer = lambda seen: (
        said | {"scores": dict.fromkeys(said["scores"], 1)} if isinstance(said := fair(seen), dict) else said
    )
    calls = week(mug(making="hand-thrown in 2 days"), mug("B2", "Wren", making="slip-cast"))
    assert (len(calls), [row["status"] for row in table("out.csv")]) == (4, ["accepted", "rejected"])


@pytest.mark.parametrize(
    ("text", "price"), [("The Tern is under £50.", "£55"), ("At £18, the Tern is a bargain.", "£40")]
)
def test_a_sentence_that_a_new_figure_may_make_false_is_revised_and_not_swapped(week, provider, text, price):
    provider.answer = model(lambda known: text)
    week(mug(price="£48" if "under" in text else "£18"))
    provider.answer = model(write)
    assert (week(mug(price=price)), texts()) == (["reviser", "critic"], [f"The Tern costs {price}. It is hand-thrown."])


def test_a_person_s_text_is_never_rewritten_and_is_offered_the_latest_figure(week):
    week(mug(copy="Old."))
    edit(2, "Meet the Tern, at £18.")
    for price in ("£20", "£22"):
        assert week(mug(price=price, copy="Old."), options=["--retry-rejected"]) == []
        assert (texts(), week.ran["changes"], week.ran["export"]["old"]) == (["Old."], NONE | {"edited": 1}, 1)
    review = actions(2).read()
    assert (review.standing, review.draft, review.offer) == (
        "outdated",
        "Meet the Tern, at £18.",
        "Meet the Tern, at £22.",
    )
    assert "Offered on the review page: £18. → £22." in findings()[0]
    assert edit(2, review.offer).standing == "corrected"
    assert (week(mug(price="£22", copy="Old.")), texts()) == ([], ["Meet the Tern, at £22."])


def test_a_person_s_sentence_whose_fact_is_reworded_waits_for_them(week):
    week(mug())
    edit(2, "Each Tern is hand-thrown.")
    sign(2)
    assert (week(mug(making="slip-cast")), texts()) == ([], [""])
    assert (week(mug(making="slip-cast", price="£20")), actions(2).read().outdated) == (
        [],
        ("Each Tern is hand-thrown.",),
    )
    assert sign(2).standing == "signed_off"


def test_an_edit_outlives_a_price_that_comes_back_and_a_change_of_template(week):
    week(mug())
    week(mug(price="£20"))
    edit(2, "Meet the Tern.")
    assert (week(mug()), texts()) == ([], ["Meet the Tern."])
    assert (week(mug(), template="voice: warm"), texts()) == ([], ["Meet the Tern."])


def test_our_own_text_that_comes_back_from_the_shop_is_no_source_and_the_first_one_stays(week, provider):
    provider.answer = model(lambda known: f"{write(known)} It holds 350 ml.")
    week(mug(copy="<p>Holds 350 ml.</p>"))
    [first] = texts()
    week(mug(price="£20", copy=first))
    assert (week(mug(price="£22", copy=f"<p>{first}</p>")), texts()) == ([], [first.replace("£18", "£22")])
    assert actions(2).read().brief.facts["copy"] == "Holds 350 ml."


def test_the_old_text_stops_supporting_what_a_column_no_longer_says(week):
    old = "A hand-thrown mug for the garden."
    week(mug(copy=old))
    assert week(mug(making="slip-cast", copy=old)) == ["critic", "reviser", "critic"]
    assert actions(2).read().brief.facts["copy"] == "A […] mug for the garden."


def test_a_text_that_was_edited_in_the_shop_is_a_person_s(week):
    week(mug(copy="Old."))
    typed = "The Tern costs £18. It is hand-thrown, with love."
    assert (week(mug(copy=typed)), texts(), actions(2).read().standing) == ([], [typed], "corrected")
    assert (week(mug(price="£20", copy=typed)), texts()) == ([], [typed])
    assert actions(2).read().offer == typed.replace("£18", "£20")


def test_a_new_item_is_written_and_one_that_was_absent_for_a_week_is_not(week):
    week(mug(), mug("B2", "Wren"))
    assert (week(mug(), mug("C3", "Heron")), week.ran["changes"]) == (
        ["writer", "critic"],
        NONE | {"kept": 1, "new": 1},
    )
    assert (week(mug("B2", "Wren", "£30")), texts()) == ([], ["The Wren costs £30. It is hand-thrown."])


def test_another_catalogue_with_the_same_codes_is_not_taken_for_this_one(week):
    week(mug())
    edit(2, "Meet the Tern.")
    assert week(mug(name="Kettle", making="slip-cast"), name="kettles.csv") == ["writer", "critic"]


def test_two_shops_with_the_same_items_keep_their_own_edits(week):
    week(mug(), name="uk.csv")
    week(mug(price="£25"), name="abroad.csv")
    edit(2, "Meet the Tern abroad.")
    week(mug(), name="uk.csv")
    edit(2, "Meet the Tern at home.")
    for name, price, place in [("abroad.csv", "£26", "abroad"), ("uk.csv", "£19", "at home")]:
        assert (week(mug(price=price), name=name), texts()) == ([], [f"Meet the Tern {place}."])


@pytest.mark.parametrize("price", ["£18", "£22"])
def test_a_file_name_that_comes_back_does_not_bring_back_an_older_edit(week, price):
    week(mug())
    edit(2, "First edit.")
    week(mug(price="£20"), name="s (1).csv")
    edit(2, "Second edit.")
    assert (week(mug(price=price, stock="1")), texts()) == ([], ["Second edit."])


def test_an_edit_in_the_shop_and_another_on_the_page_wait_for_a_person_to_choose(week):
    week(mug())
    [live] = texts()
    edit(2, "Meet the Tern.")
    assert (week(mug(copy=f"{live} Enjoy!")), texts()) == ([], [f"{live} Enjoy!"])
    review = actions(2).read()
    assert (review.standing, review.draft, review.offer) == ("outdated", "Meet the Tern.", f"{live} Enjoy!")
    assert "also edited in the shop" in findings()[0]


def test_taking_a_figure_does_not_clear_a_doubt_on_the_words_beside_it(week):
    week(mug())
    edit(2, "My hand-thrown mug is £18.")
    for price in ("£20", "£21"):
        week(mug(price=price, making="slip-cast"))
    assert edit(2, actions(2).read().offer).standing == "outdated"


@pytest.mark.parametrize("own", [None, "Meet the Tern, at £18."])
def test_a_text_that_comes_back_to_what_was_signed_under_the_same_facts_is_signed(week, own):
    week(mug())
    if own:
        edit(2, own)
    sign(2)
    week(mug(price="£15"))
    assert (week(mug()), actions(2).read().standing) == ([], "signed_off")


def test_a_waived_price_waits_for_its_reviewer_once_the_price_has_changed(week, provider):
    provider.answer = model(lambda known: "It costs £15 with the code.")
    week(mug())
    row = actions(2)
    row.waive(row.read().digest, row.read().points[0].key, "A code", "Ada")
    sign(2)
    assert (week(mug(price="£12")), actions(2).read().standing) == ([], "outdated")


def test_a_new_fact_that_has_the_words_of_a_sentence_gets_it_read_again(week):
    week(mug(delivery=""))
    assert week(mug(delivery="only the hand-thrown ones ship")) == ["critic"]


def test_a_person_s_text_is_laid_over_its_field_when_the_template_gains_others(week, cli, provider):
    week(mug())
    edit(2, "Meet the Tern.")
    week(mug())
    save("s.csv", [mug(copy="Meet the Tern.")])
    Path("other.yaml").write_text("hide: [sku]\nfields: {title: {characters: [0, 60]}, body: {column: copy}}")
    cli("batch", "s.csv", "--brief", "other.yaml", "--export", "back.csv", "--model", provider.spec)
    assert actions(2).read().draft == {"title": "The Tern costs £18. It is hand-thrown.", "body": "Meet the Tern."}


def test_a_refused_text_costs_nothing_under_new_prices_and_is_written_again_under_new_words(week, provider):
    provider.answer = model(lambda known: f"{write(known)} It weighs 9 kg.")
    week(mug())
    provider.answer = model(write)
    assert (week(mug(price="£20")), texts()) == ([], [""])
    assert week(mug(price="£20", making="slip-cast")) == ["writer", "critic"]


def test_a_reading_that_fails_or_has_no_model_is_left_for_the_next_run(week, provider, cli):
    week(mug(), mug("B2", "Wren"))
    later = mug(making="slip-cast"), mug("B2", "Wren", "£20")
    assert (week(*later, spec=None), texts()) == ([], ["", "The Wren costs £20. It is hand-thrown."])
    provider.answer = lambda seen: Say(status=400)
    week(*later)
    provider.answer = model(write)
    assert (week(*later), texts()[0]) == (["reviser", "critic"], "The Tern costs £18. It is slip-cast.")


def test_the_built_in_writer_s_text_follows_its_facts_and_keeps_its_sign_off_if_it_is_the_same(week):
    week(mug(), spec=None)
    sign(2)
    week(mug(stock="1"), spec=None)
    assert actions(2).read().standing == "signed_off"
    week(mug(price="£20", making="slip-cast"), spec=None)
    assert ["£20" in texts()[0], "slip-cast" in texts()[0], actions(2).read().standing] == [True, True, "accepted"]


def test_a_column_that_is_now_hidden_reaches_no_prompt_and_no_trace(week, provider):
    provider.answer = model(lambda known: f"{write(known)} Ask Zorba." if "delivery" in known else write(known))
    week(mug(delivery="Zorba"))
    size = len(Path(TRACE).read_text())
    Path("base.yaml").write_text("hide: [delivery]")
    assert week(mug(price="£20", delivery="Zorba"), template="extends: base.yaml") == ["writer", "critic"]
    assert "Zorba" not in Path(TRACE).read_text()[size:] + " ".join(seen.user for seen in provider.requests)


def test_an_audit_makes_each_change_again(week, cli, monkeypatch):
    week(mug())
    week(mug(price="£20"))
    assert "figure  £18 → £20" in cli("show").out
    real = upkeep.update
    monkeypatch.setattr(
        upkeep, "update", lambda draft, account, before, *_, **how: real(draft, account, before, before)
    )
    assert [problem.partition(": ")[2] for problem in audit(TRACE).problems] == [
        "the facts give another change",
        "the text is not the one that the change gives",
    ]


@pytest.mark.parametrize("names", ["Handle,Title,Body (HTML)", "URL handle,Title,Description"])
def test_a_shop_s_rows_that_were_paid_for_one_by_one_become_its_items_with_their_edits(cli, provider, names):
    header = "Handle,Title,Body (HTML),Option1 Name,Option1 Value,Variant Price\n"
    rows = "fell,Fell Flask,,Size,Small,{}\nfell,,,,Large,24.00\nmoor,Moor Mug,,,,12.00\n"
    provider.answer = model(lambda known: f"Yours for £{known['Variant Price'][0]}.")
    command = ["batch", "s.csv", "--brief", "t.yaml", "-o", "out.csv", "--model", provider.spec]
    Path("s.csv").write_text(header + rows.format("18.00"))
    Path("t.yaml").write_text("language: en\nextends: none")
    cli(*command)
    edit(4, "A Moor Mug.")
    with connect() as store:  # An earlier release knew no items, presets or accounts.
        store.execute("DELETE FROM versions")
        store.execute("UPDATE results SET result = json_remove(result, '$.sentences')")
        store.execute("UPDATE batches SET layout = json_remove(layout, '$.key')")
    Path("t.yaml").write_text("language: en")
    Path("s.csv").write_text(header.replace("Handle,Title,Body (HTML)", names) + rows.format("19.00"))
    provider.requests.clear()
    cli(*command)
    assert ([row["text"] for row in table("out.csv")], provider.requests) == (
        ["Yours for £19.00.", "", "A Moor Mug."],
        [],
    )


@pytest.mark.parametrize("later", ["3", "7"])
def test_an_older_export_taken_by_mistake_loses_no_edit_and_no_sign_off(week, later):
    week(mug(copy="Old."))
    edit(2, mine := "Meet the Tern, at £18.")
    sign(2)
    for copy, stock in (("Old.", "7"), (mine, later), ("Old.", "7"), (mine, later)):
        assert (week(mug(copy=copy, stock=stock)), texts(), actions(2).read().standing) == ([], [mine], "signed_off")


def test_texts_are_written_again_for_a_column_that_is_shown_and_not_for_one_that_is_hidden(week):
    wider = mug() | {"memo": "late payer", "weight": "300 g"}
    week(mug())
    sign(2)
    Path("more.yaml").write_text("hide: [memo]", encoding="utf-8")
    assert (week(wider, template="extends: more.yaml"), actions(2).read().standing) == ([], "signed_off")
    assert week(wider) == ["writer", "critic"]
