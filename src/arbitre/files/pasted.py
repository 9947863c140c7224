"""Text that was pasted from a chat or a word processor, without what a parser would refuse."""

import re

FENCE = re.compile(r"\s*```[\w-]*\s*")
_HARD_SPACES = "\u00a0\u202f"
_LINE_HEAD = re.compile(
    rf"^[ {_HARD_SPACES}]*(?:-[ {_HARD_SPACES}]+)?(?:[^:=\n\"']{{1,80}}[:=][ {_HARD_SPACES}]*)?", re.M
)
# A string is matched only to be stepped over, and may lack its end, so that no start is ever tried twice.
_JSON_STRING = r'("(?:[^"\\]|\\.?)*+"?)'
_JSON_COMMENT = re.compile(rf"{_JSON_STRING}|//[^\n]*|^[ \t]*#[^\n]*|/\*(?:.*?\*/|.*)", re.DOTALL | re.MULTILINE)
_JSON_LAST_COMMA = re.compile(rf"{_JSON_STRING}|,(?=\s*+[\]}}])", re.DOTALL)


def without_fence(text: str) -> str:
    """Return the text without a code fence around the whole."""
    lines = text.rstrip().split("\n")
    first = next((index for index, line in enumerate(lines) if line.strip()), 0)
    if [index for index, line in enumerate(lines) if FENCE.fullmatch(line)] != [first, len(lines) - 1]:
        return text
    return "\n" * (first + 1) + "\n".join(lines[first + 1 : -1]) + "\n"


def plain_spacing(text: str) -> str:
    """Return YAML or TOML with ordinary spaces in its indentation and around each key.

    Tabs become spaces unless some lines are indented with spaces, for then their width is anyone's guess.
    """
    if not re.search("^ +[^ \n]", text, re.MULTILINE):
        text = re.sub("^\t+", lambda tabs: "  " * len(tabs[0]), text, flags=re.MULTILINE)
    return _LINE_HEAD.sub(_softened, text) if re.search(f"[{_HARD_SPACES}]", text) else text


def strict_json(text: str) -> str:
    """Return JSON without comments and final commas."""
    text = _JSON_COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    return _JSON_LAST_COMMA.sub(lambda match: match[1] or "", text)


def _softened(head: re.Match[str]) -> str:
    return re.sub(f"[{_HARD_SPACES}]", " ", head[0])
