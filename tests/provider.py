"""A provider on loopback that speaks the Gemini API, Chat Completions and the Claude API, and says what it is told to.

def test_something(provider):  # runs once for each client
    provider.says("a draft", Say(calls=[("calculate", {"expression": "6*7"})]), Say(status=429))
    arbitre.write(brief, model=provider.spec)
    assert provider.requests[0].user == ...
"""

import json
import re
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0123456789abcdef"
MODELS = {"gemini": "gemini-2.5-flash", "openai": "gpt-4o-mini", "ollama": "qwen3:4b", "anthropic": "claude-haiku-4-5"}
_FINISH = {"stop": "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}
_STOP = {"stop": "end_turn", "length": "max_tokens", "content_filter": "refusal"}


@dataclass
class Say:
    text: str | None = None
    calls: list = field(default_factory=list)
    """(name, arguments) pairs. To OpenAI's client, arguments given as a string go as they are."""
    finish: str = "stop"
    status: int = 200
    headers: dict = field(default_factory=dict)
    body: object = None
    """Sent in place of a reply: bytes as they are, anything else as JSON."""
    drop: bool = False
    delay: float = 0
    """Seconds before the reply."""
    drip: float = 0
    """Seconds between two bytes."""
    tokens: tuple = (100, 20)
    cache: tuple = (0, 0)
    """Of the prompt's tokens, those read from the cache and those written to it."""


@dataclass
class Seen:
    path: str
    headers: dict
    body: dict

    @property
    def gemini(self):
        return ":generateContent" in self.path

    @property
    def model(self):
        return self.path.rpartition("/")[2].partition(":")[0] if self.gemini else self.body["model"]

    @property
    def system(self):
        if self.gemini:
            return "".join(part["text"] for part in self.body.get("systemInstruction", {}).get("parts", []))
        return "".join(message["content"] for message in self.body["messages"] if message["role"] == "system")

    @property
    def turns(self):
        """(role, text) of each turn that holds text, the system's aside."""
        if self.gemini:
            return [(c["role"], p["text"]) for c in self.body["contents"] for p in c["parts"] if "text" in p]
        return [(m["role"], m["content"]) for m in self.body["messages"] if m["role"] != "system" and m.get("content")]

    @property
    def user(self):
        return "\n".join(text for role, text in self.turns if role == "user")

    @property
    def schema(self):
        if self.gemini:
            return self.body.get("generationConfig", {}).get("responseSchema")
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")

    def numbered(self, letter):
        """The critic's facts (F) or sentences (S), by their number."""
        return {int(number): line for number, line in re.findall(rf"^{letter}(\d+): (.*)$", self.user, re.MULTILINE)}

    def accounted(self, evaluation):
        """The evaluation, in which each sentence that it does not name rests on every fact."""
        supported = {"facts": list(self.numbered("F")), "status": "supported"}
        named = evaluation.get("sentences", {})
        return evaluation | {"sentences": {f"S{number}": supported for number in self.numbered("S")} | named}

    @property
    def limit(self):
        return self.body["generationConfig"].get("maxOutputTokens") if self.gemini else self.body["max_tokens"]

    @property
    def tools(self):
        if self.gemini:
            return [one["name"] for tool in self.body.get("tools", []) for one in tool["functionDeclarations"]]
        return [tool["function"]["name"] for tool in self.body.get("tools", [])]


class SeenByOllama(Seen):
    @property
    def schema(self):
        return self.body.get("format")

    @property
    def limit(self):
        return self.body["options"]["num_predict"]


class SeenByClaude(Seen):
    @property
    def system(self):
        return self.body.get("system", "")

    @property
    def turns(self):
        return [(m["role"], b["text"]) for m in self.body["messages"] for b in m["content"] if b["type"] == "text"]

    @property
    def schema(self):
        return self.body.get("output_config", {}).get("format", {}).get("schema")

    @property
    def tools(self):
        return [tool["name"] for tool in self.body.get("tools", [])]


class Provider(ThreadingHTTPServer):
    """Set `answer` to a function of the request to reply by content instead of in order."""

    request_queue_size = 128

    def __init__(self, kind):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.kind = kind
        self.spec = f"{kind}:{MODELS[kind]}"
        self.requests = []
        self.shown = {"model_info": {"general.architecture": "qwen3", "qwen3.context_length": 32_768}}
        """What Ollama says of its model."""
        self.replies = deque()
        self.answer = lambda seen: self.replies.popleft() if self.replies else Say(status=400, text="no reply left")
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def environment(self):
        url = f"http://127.0.0.1:{self.server_port}"
        if self.kind == "anthropic":
            return {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": KEY}
        keys = {"gemini": {"GEMINI_API_KEY": KEY}, "openai": {"OPENAI_API_KEY": KEY}, "ollama": {}}[self.kind]
        return {"GOOGLE_GEMINI_BASE_URL": url, "OPENAI_BASE_URL": f"{url}/v1", "OLLAMA_HOST": url} | keys

    def says(self, *replies):
        """Each is a `Say`, a text, or an object to send as JSON text. An evaluation is `accounted` first."""
        self.replies.extend(replies)

    def handle_error(self, request, client_address):
        """A client that gives up closes its socket, which is no fault here."""

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        kind = {"/v1/messages": SeenByClaude, "/api/chat": SeenByOllama}.get(self.path, Seen)
        seen = kind(self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        if self.path == "/api/show":
            say = Say(body=self.server.shown)
        else:
            self.server.requests.append(seen)
            say = self.server.answer(seen)
        if isinstance(say, dict) and "scores" in say and seen.numbered("S"):
            say = seen.accounted(say)
        if not isinstance(say, Say):
            say = Say(say if isinstance(say, str) else json.dumps(say))
        time.sleep(say.delay)
        if say.drop:
            self.close_connection = True
            return
        payload = _payload(say, seen)
        data = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        self.send_response(say.status)
        for name, value in ({"Content-Type": "application/json", "Content-Length": len(data)} | say.headers).items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [data[at : at + 1] for at in range(len(data))] if say.drip else [data]:
            self.wfile.write(piece)
            time.sleep(say.drip)

    def log_message(self, *_):
        pass


def _payload(say, seen):
    if say.body is not None:
        return say.body
    if isinstance(seen, SeenByClaude):
        return _claude(say, seen)
    if say.status != 200:
        return {"error": {"code": say.status, "message": say.text or "as scripted"}}
    if isinstance(seen, SeenByOllama):
        return _ollama(say)
    return _gemini(say) if seen.gemini else _openai(say, seen)


def _ollama(say):
    """A line for each word, then one with the calls and the counts."""
    calls = [{"function": {"name": name, "arguments": arguments}} for name, arguments in say.calls]
    lines = [{"message": {"content": word}, "done": False} for word in re.findall(r"\s+|\S+\s*", say.text or "")]
    counts = {"prompt_eval_count": say.tokens[0], "eval_count": say.tokens[1]}
    lines.append({"message": {"content": "", "tool_calls": calls}, "done": True, "done_reason": say.finish} | counts)
    return "".join(f"{json.dumps(line)}\n" for line in lines).encode()


def _claude(say, seen):
    """Each reply opens on a signed thought whose text is withheld."""
    if say.status != 200:
        return {"type": "error", "error": {"type": "api_error", "message": say.text or "as scripted"}}
    turn, cached = len(seen.body["messages"]), {}
    if any(say.cache):
        cached = {"cache_read_input_tokens": say.cache[0], "cache_creation_input_tokens": say.cache[1]}
        cached["input_tokens"] = say.tokens[0] - sum(say.cache)
    blocks = [{"type": "thinking", "thinking": "", "signature": f"signed{turn}"}]
    blocks += [] if say.text is None else [{"type": "text", "text": say.text}]
    blocks += [
        {"type": "tool_use", "id": f"toolu_{turn}_{number}", "name": name, "input": arguments}
        for number, (name, arguments) in enumerate(say.calls)
    ]
    return {
        "id": "message",
        "type": "message",
        "role": "assistant",
        "model": seen.model,
        "content": blocks,
        "stop_reason": "tool_use" if say.calls and say.finish == "stop" else _STOP.get(say.finish, say.finish),
        "usage": {"input_tokens": say.tokens[0], "output_tokens": say.tokens[1]} | cached,
    }


def _gemini(say):
    parts = [] if say.text is None else [{"text": say.text}]
    parts += [{"functionCall": {"name": name, "args": arguments}} for name, arguments in say.calls]
    return {
        "candidates": [
            {"content": {"role": "model", "parts": parts}, "finishReason": _FINISH.get(say.finish, say.finish)}
        ],
        "usageMetadata": {"promptTokenCount": say.tokens[0], "candidatesTokenCount": say.tokens[1]}
        | ({"cachedContentTokenCount": say.cache[0]} if any(say.cache) else {}),
    }


def _openai(say, seen):
    calls = [
        {
            "id": f"call_{len(seen.body['messages'])}_{number}",
            "type": "function",
            "function": {"name": name, "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments)},
        }
        for number, (name, arguments) in enumerate(say.calls)
    ]
    read, written = say.tokens
    message = {"role": "assistant", "content": say.text} | ({"tool_calls": calls} if calls else {})
    return {
        "id": "completion",
        "object": "chat.completion",
        "created": 0,
        "model": seen.model,
        "choices": [{"index": 0, "message": message, "finish_reason": say.finish}],
        "usage": None
        if read is None
        else {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        | ({"prompt_tokens_details": {"cached_tokens": say.cache[0]}} if any(say.cache) else {}),
    }
