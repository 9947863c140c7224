import json
import os
import shutil
from contextvars import copy_context
from itertools import groupby

import pytest

import arbitre
from arbitre import ArbitreError, Brief
from arbitre.models.progress import watcher
from tests.models.providers import small_model
from tests.offer import events


@pytest.fixture
def spec():
    pytest.importorskip("mistralrs", reason="needs the extra 'local'")
    small_model.folder()
    return f"local:{small_model.NAME}"


def test_the_whole_loop_on_an_open_model_ends_in_a_true_verdict(spec):
    """The model's prose is poor and not repeatable, so any status may come; it must be the right one."""
    brief = Brief(facts="The Tern kettle holds 1 litre. It costs £89.", task="One sentence to sell it", words=(4, 80))
    result = arbitre.write(brief, model=spec, max_rounds=2, trace="trace.jsonl")
    replies = [event for event in events() if event["event"] == "reply"]
    assert len(replies) == result.usage.calls > 0
    assert all(reply["text"] and min(reply["tokens"]) > 0 for reply in replies[:1])
    for judged in result.history:
        assert set(arbitre.check(judged.text, brief).findings) <= set(judged.findings)
    last = result.history[-1] if result.history else None
    earned = last and last.scores and min(last.scores.values()) >= 4 and not last.instructions
    assert (result.status == "accepted") == bool(earned) or result.status == "impossible"
    assert result.failure is None or result.failure.kind in ("truncated", "unreadable", "empty")
    assert arbitre.audit("trace.jsonl").ok


def test_a_folder_with_no_model_is_named(tmp_path):
    pytest.importorskip("mistralrs", reason="needs the extra 'local'")
    with pytest.raises(ArbitreError, match=r"no config\.json"):
        arbitre.write(Brief(facts="Tern"), model=f"local:{tmp_path}")


@pytest.fixture
def large(spec, monkeypatch, tmp_path):
    """A folder with the small model, which passes for a large one."""
    monkeypatch.setattr("arbitre.models.providers.weights.LARGE_BYTES", 1000)
    monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", tmp_path / "assets")
    return shutil.copytree(small_model.folder(), tmp_path / "model")


def test_a_large_model_is_quantised_once_and_its_tokens_are_told_as_they_come(large, tmp_path):
    from arbitre.models.providers.weights import prepared

    # A recent model keeps its template in a file of its own, which the copy needs too.
    settings = json.loads((large / "tokenizer_config.json").read_text())
    (large / "chat_template.jinja").write_text(settings.pop("chat_template"))
    (large / "tokenizer_config.json").write_text(json.dumps(settings))
    response, steps = small_model.call(f"local:{large}", "Hello", max_output_tokens=200)
    stages = [stage for stage, _ in groupby(step.stage for step in steps if step)]
    assert stages[:4] == ["quantising", "loading", "reading", "writing"]
    assert "".join(step.text for step in steps if step).endswith(response.content.parts[0].text)
    [shard] = (tmp_path / "assets").rglob("*.uqff")
    made = shard.stat()
    assert made.st_size < (large / "model.safetensors").stat().st_size / 2
    assert (prepared(str(large)), shard.stat().st_mtime_ns) == (shard.parent, made.st_mtime_ns)


def test_weights_that_cannot_be_quantised_leave_no_copy(large, tmp_path):
    (large / "model.safetensors").write_bytes(b"damaged" * 1000)
    with pytest.raises(ArbitreError, match="cannot be quantised") as caught:
        arbitre.write(Brief(facts="Tern"), model=f"local:{large}")
    assert "Traceback" not in str(caught.value)
    assert not list((tmp_path / "assets").glob("*/*/*/*/"))


def test_a_download_is_told_in_bytes_and_prints_nothing(spec, monkeypatch, tmp_path, capfd):
    from arbitre.models.providers.weights import prepared

    if not os.environ.get("CI"):
        pytest.skip("needs the hub: set CI=true to reach it")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("arbitre.models.providers.weights._FILES", ["config.json", "tokenizer.json"])
    capfd.readouterr()
    steps, context = [], copy_context()
    context.run(watcher.set, steps.append)
    folder = context.run(prepared, small_model.NAME)
    last = [step for step in steps if step and step.stage == "downloading"][-1]
    assert last.done == last.total == sum(path.stat().st_size for path in folder.iterdir())
    assert (steps[-1], *capfd.readouterr()) == (None, "", "")


def test_a_reply_is_held_to_its_schema(spec):
    schema = {"type": "object", "properties": {"mood": {"enum": ["calm"]}}, "required": ["mood"]}
    response, _ = small_model.call(spec, "Tell a story.", response_schema=schema, max_output_tokens=50)
    assert json.loads(response.content.parts[0].text) == {"mood": "calm"}


def test_a_prompt_beyond_the_context_is_too_long(spec):
    failure, _ = small_model.call(spec, "Nimbus looks after computers. " * 2000)
    assert failure.kind == "too_long"
