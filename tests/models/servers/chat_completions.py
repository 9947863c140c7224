"""Servers behind `openai:`. The errors' words are those of each source."""

import json
from dataclasses import replace
from itertools import pairwise

from tests.models.servers import Server
from tests.provider import Say

THOUGHT = "The user wants £12, I think."
OPENROUTER = "openrouter.ai/docs/errors"


def error(message, status=400, **more):
    return Say(status=status, body={"error": {"message": message, **more}})


def always(reply):
    return lambda seen, say: reply


def refuses(when, reply):
    return lambda seen, say: reply if when(seen) else say


def marks(template):
    return lambda seen, say: replace(say, text=template.format(THOUGHT, say.text)) if say.text else say


def routed(raw, code=400):
    return {"error": {"message": "Provider returned error", "code": code, "metadata": {"raw": raw}}}


def completion(say, on_call=None, **fields):
    calls = [
        {"id": "call_0", "type": "function", "function": {"name": name, "arguments": json.dumps(arguments)}}
        | (on_call or {})
        for name, arguments in say.calls
    ]
    message = {"role": "assistant", "content": say.text, "tool_calls": calls or None} | fields
    return Say(body={"choices": [{"index": 0, "finish_reason": "stop", "message": message}]})


def said(seen):
    return [turn for turn in seen.body["messages"] if turn["role"] == "assistant"]


def prompt_tokens(seen):
    return len(json.dumps([seen.body["messages"], seen.body.get("tools")])) // 4


def chunks(seen, say):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": THOUGHT}]}
    return completion(say, content=[thinking, *[{"type": "text", "text": say.text}] * bool(say.text)])


def deepseek_thinking(seen, say):
    if not all(turn.get("reasoning_content") for turn in said(seen)):
        return error("Missing `reasoning_content` field in the assistant message at message index 2.")
    return completion(say, reasoning_content=THOUGHT)


def gemini_compatible(seen, say):
    known = ("c2lnbmVk", "skip_thought_signature_validator")
    for call in (call for turn in said(seen) for call in turn.get("tool_calls", ())):
        if call.get("extra_content", {}).get("google", {}).get("thought_signature") not in known:
            missing = "Function call is missing a thought_signature in functionCall parts."
            return Say(status=400, body=[{"error": {"code": 400, "message": missing}}])
    return completion(say, {"extra_content": {"google": {"thought_signature": known[0]}}})


def no_reasoning_back(seen, say):
    if any("reasoning_content" in turn for turn in said(seen)):
        return forbidden("messages", 2, "assistant", "reasoning_content")
    return completion(say, reasoning_content=THOUGHT)


def forbidden(*place):
    detail = [{"type": "extra_forbidden", "loc": ["body", *place], "msg": "Extra inputs are not permitted"}]
    return Say(status=422, body={"object": "error", "message": {"detail": detail}})


def vllm(context):
    def does(seen, say):
        limit = seen.body.get("max_tokens", 0)
        if prompt_tokens(seen) + limit <= context:
            return say
        # It stops counting at the first token too many, so its figure is not the prompt's size.
        return error(
            f"This model's maximum context length is {context} tokens. However, you requested {limit} output tokens "
            f"and your prompt contains at least {context - limit + 1} input tokens, for a total of at least "
            f"{context + 1} tokens."
        )

    return does


def older_vllm(seen, say):
    read, limit = prompt_tokens(seen), seen.limit
    words = (
        f"This model's maximum context length is 4096 tokens. However, you requested {read + limit} tokens "
        f"({read} in the messages, {limit} in the completion)."
    )
    return error(words) if read + limit > 4096 else say


def groq(allowance):
    def does(seen, say):
        asked = prompt_tokens(seen) + seen.limit
        words = f"Request too large for model `m` on tokens per minute (TPM): Limit {allowance}, Requested {asked}"
        return error(words, 413, code="rate_limit_exceeded") if asked > allowance else say

    return does


def groq_checks_calls(seen, say):
    """The model's first call of each question has a wrong argument."""
    last = seen.body["messages"][-1]
    if last["role"] == "user" and last["content"].startswith("What is"):
        wrong = json.dumps({"name": "calculate", "arguments": {"expression": None}})
        return error("Tool call validation failed", code="tool_use_failed", failed_generation=wrong)
    if last["role"] == "tool" and "null" in said(seen)[-1]["tool_calls"][0]["function"]["arguments"]:
        return Say(calls=[("calculate", {"expression": "6 * 7"})])
    return say


def repeats_a_role(seen):
    return any(one["role"] == other["role"] != "tool" for one, other in pairwise(seen.body["messages"]))


ALTERNATE = error("Jinja Exception: Conversation roles must alternate user/assistant/user/assistant/...", 500)
NO_SCHEMA = error("This response_format type is unavailable now")
FLAGGED = error(
    "Your chosen model requires moderation and your input was flagged",
    403,
    code=403,
    metadata={"reasons": ["violence"], "flagged_input": "Nimbus"},
)
HARMONY = "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}<|return|>"
UPSTREAM = "my-model is temporarily rate-limited upstream."
BOUNDS = "output_config.format.schema: For 'integer' type, properties maximum, minimum are not supported"

SERVERS = [
    Server(
        "OpenAI takes tools only with reasoning off",
        "BerriAI/litellm#34569",
        refuses(
            lambda seen: bool(seen.tools) != (seen.body.get("reasoning_effort") == "none"),
            error(
                "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. "
                "To use function tools, use /v1/responses or set reasoning_effort to 'none'."
            ),
        ),
        spec="openai:gpt-5.6",
    ),
    Server(
        "Azure refuses max_tokens",
        "BerriAI/litellm#13714",
        refuses(
            lambda seen: "max_completion_tokens" not in seen.body or "max_tokens" in seen.body,
            error(
                "Unsupported parameter: 'max_tokens' is not supported with this model. "
                "Use 'max_completion_tokens' instead.",
                code="unsupported_parameter",
            ),
        ),
        refusals=1,
    ),
    *(
        Server(
            f"Mistral refuses max_completion_tokens for {name}",
            "editor-code-assistant/eca#231",
            refuses(lambda seen: "max_tokens" not in seen.body, forbidden("max_completion_tokens")),
            spec=f"openai:{name}",
            refusals=refusals,
        )
        for name, refusals in (("mistral-small", 0), ("o3-lookalike", 1))
    ),
    Server("Mistral replies in chunks", "microsoft/agent-framework#6978", chunks),
    Server("A server refuses reasoning that is sent back", "charmbracelet/crush#1590", no_reasoning_back),
    Server(
        "DeepSeek takes JSON but no schema",
        "UKGovernmentBEIS/inspect_ai#4916",
        refuses(lambda seen: seen.schema, NO_SCHEMA),
        refusals=1,
    ),
    Server("DeepSeek wants its reasoning back", "abhigyanpatwari/GitNexus#43", deepseek_thinking),
    Server("Gemini wants its signatures back", "securo-finance/securo#884", gemini_compatible),
    Server(
        "Claude through OpenRouter refuses bounds",
        "Kiln-AI/Kiln#1549",
        refuses(
            lambda seen: "response_format" in seen.body and (not seen.schema or '"minimum"' in json.dumps(seen.schema)),
            Say(status=400, body=routed(json.dumps({"type": "error", "error": {"message": BOUNDS}}))),
        ),
        refusals=1,
    ),
    Server(
        "Anthropic's layer wants a strict schema, or ignores it",
        "chrisvel/tududi#1383",
        lambda seen, say: (
            say
            if not seen.schema
            else replace(say, text=f"Here it is:\n```json\n{say.text}\n```")
            if seen.body["response_format"]["json_schema"]["strict"]
            else error("strict: Input should be True")
        ),
    ),
    Server(
        "OpenRouter puts an error inside a 200",
        OPENROUTER,
        always(Say(body=routed(UPSTREAM, 429))),
        fails="rate_limited",
        shows=f"(HTTP 429: {UPSTREAM})",
        attempts=4,
    ),
    Server(
        "OpenRouter ends a reply with an error",
        OPENROUTER,
        always(
            Say(body={"choices": [{"finish_reason": "error", "message": {"content": "Nim"}} | routed("Lost", 502)]})
        ),
        fails="unavailable",
        shows="(HTTP 502: Lost)",
        attempts=4,
    ),
    Server("OpenRouter flags an input", OPENROUTER, always(FLAGGED), fails="blocked", shows="flagged: violence)"),
    Server(
        "OpenRouter wraps the provider's error",
        "open-webui/computer#293",
        always(Say(status=400, body=routed(json.dumps({"error": {"message": "The model is retired."}})))),
        fails="bad_request",
        shows="(HTTP 400: The model is retired.)",
    ),
    Server(
        "Gemini's error is a list",
        "securo-finance/securo#884",
        always(Say(status=400, body=[{"error": {"code": 400, "message": "Invalid JSON payload received."}}])),
        fails="bad_request",
        shows="(HTTP 400: Invalid JSON payload received.)",
    ),
    Server("vLLM counts the limit against the context", "vllm-project/vllm#42474", vllm(4096), refusals=1),
    Server("An older vLLM gives the prompt's size", "vllm-project/vllm#20409", older_vllm, refusals=1),
    Server(
        "vLLM's context is smaller than the prompt",
        "vllm-project/vllm#42474",
        vllm(20),
        refusals=1,
        fails="too_long",
        shows="maximum context length is 20 tokens",
    ),
    Server("Groq counts the limit against the minute", "zeeyado/koassistant.koplugin#106", groq(4000), refusals=1),
    Server(
        "Groq's minute is smaller than the prompt",
        "zeeyado/koassistant.koplugin#106",
        groq(20),
        fails="no_room",
        shows="tokens per minute (TPM): Limit 20",
    ),
    Server(
        "Groq has a highest limit",
        "anomalyco/opencode#1000",
        refuses(lambda seen: seen.limit > 4096, error("`max_tokens` must be less than or equal to `4096`")),
        refusals=1,
    ),
    Server("Groq answers a bad call with a 400", "mastra-ai/mastra#9688", groq_checks_calls),
    Server("Gemma 3 wants turns to alternate", "google/adk-python#1373", refuses(repeats_a_role, ALTERNATE)),
    Server("gpt-oss leaves its channels in", "johnbean393/Sidekick#75", marks(HARMONY)),
    Server(
        "Gemma 4 leaves its thinking in",
        "lmstudio-ai/lmstudio-bug-tracker#2013",
        marks("<|channel>thought\n{}<channel|>{}"),
    ),
    Server("Magistral leaves its thinking in", "RooCodeInc/Roo-Code#8522", marks("[THINK]{}[/THINK]{}")),
    Server(
        "gpt-oss leaves its channels' names in",
        "thinking-machines-lab/tinker-cookbook#239",
        marks("analysis{}assistantfinal{}"),
    ),
    Server(
        "A safety filter blocks the reply",
        "the finish reason content_filter in OpenAI's SDK",
        always(Say(finish="content_filter")),
        fails="blocked",
        shows="blocked",
    ),
]
