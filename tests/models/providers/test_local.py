import os

import pytest

import arbitre
from arbitre import ArbitreError, Brief
from tests.offer import events

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@pytest.fixture
def spec():
    pytest.importorskip("mistralrs", reason="needs the extra 'local'")
    hub = pytest.importorskip("huggingface_hub", reason="needs the extra 'local'")
    if not os.environ.get("CI") and not isinstance(hub.try_to_load_from_cache(MODEL, "model.safetensors"), str):
        pytest.skip(f"needs {MODEL}, a 270 MB download: set CI=true to fetch it")
    return f"local:{MODEL}"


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
