from pathlib import Path

from arbitre.batch import Template


def test_a_saved_template_is_downloaded_as_the_command_reads_it_until_it_is_deleted(client):
    form = {"name": " Thés / été ", "task": "Note : « no » #1", "max_words": "40", "must_include": "no\n{brand}"}
    assert client.post("/page/templates", json=form).json()["name"] == "Thés / été"
    response = client.get("/page/templates/download", params={"name": "Thés / été"})
    Path("t.yaml").write_bytes(response.content)
    keys = Template.load("t.yaml").keys
    assert (keys["task"], keys["words"], keys["must_include"]) == (form["task"], ["0", "40"], ["no", "{brand}"])
    client.post("/page/templates/delete", json={"name": "Thés / été"})
    assert client.get(response.url).status_code == 404


def test_a_template_needs_a_free_name_and_sound_keys(client):
    forms = [{"name": "A", "task": "One"}] * 2 + [{"name": "A"}, {"name": " "}, {"name": "B", "more": "tsk: One"}]
    assert [client.post("/page/templates", json=form).status_code for form in forms] == [200, 200, 409, 422, 422]
