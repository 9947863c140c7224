"""The smallest real chat model, and one guarded call."""

import asyncio
import os
from pathlib import Path

import pytest
from google.adk.models.llm_request import LlmRequest
from google.genai import types

from arbitre.models.guard import Meter
from arbitre.models.progress import watcher
from arbitre.models.registry import Models
from arbitre.models.requests import user_turn
from arbitre.trace import Run

NAME = "HuggingFaceTB/SmolLM2-135M-Instruct"


def folder():
    hub = pytest.importorskip("huggingface_hub", reason="needs the extra 'local'")
    if not os.environ.get("CI") and not isinstance(hub.try_to_load_from_cache(NAME, "model.safetensors"), str):
        pytest.skip(f"needs {NAME}, a 270 MB download: set CI=true to fetch it")
    return Path(hub.snapshot_download(NAME, allow_patterns=["*.json", "*.safetensors"], ignore_patterns=["*/*"]))


def call(spec, *turns, **config):
    """Return the guard's reply or failure, and the steps that a watcher was told of."""
    contents = [user_turn(turn) if isinstance(turn, str) else turn for turn in turns]
    request, steps = LlmRequest(contents=contents, config=types.GenerateContentConfig(**config)), []

    async def ask():
        watcher.set(steps.append)
        async with Models(spec) as models:
            return await models.guard("writer").ask(request, Meter(Run()))

    return asyncio.run(ask()), steps
