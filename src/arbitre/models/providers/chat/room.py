"""How many tokens a server lets a reply have. Some count the output limit, used or not, against a limit of theirs."""

import re
from dataclasses import dataclass

from arbitre.models.failures import ModelError
from arbitre.models.sizes import CHARACTERS_A_TOKEN, output_limit

_HIGHEST = re.compile(r"max_(?:completion_)?tokens\W* must be less than or equal to \W*(\d{1,9})")
_WINDOW = re.compile(r"(?:maximum context length is|\(TPM\): Limit) (\d{1,9})")
_TOTAL = re.compile(r"(?:Requested|requested(?: about)?|a total of) (\d{1,9})\b(?! output)")
_OUTPUT = re.compile(r"output tokens|max_(?:completion_)?tokens")
_FEWEST_TOKENS = 64
"""A reply with less room would be paid for and cut."""


@dataclass(frozen=True)
class Limit:
    tokens: int | None
    """With None, no limit is sent, and the reply may fill what is left of the context."""
    refusal: str = ""
    """The server's words, if it will give no more than this."""


class Room:
    def __init__(self) -> None:
        self._highest: Limit | None = None
        self._window: int | None = None
        """For the prompt and the reply together: a context, or a minute's allowance."""

    def first(self, wanted: int, characters: int) -> Limit:
        """Return the limit to try. A guess takes only from the room to think, and the server is asked for the rest."""
        left = self._window - characters // CHARACTERS_A_TOKEN if self._window else wanted
        guess = left if max(wanted - output_limit("openai", 0), _FEWEST_TOKENS) <= left < wanted else wanted
        return self._highest if self._highest and (self._highest.tokens or 0) <= guess else Limit(guess)

    def lower(self, refused: Limit, error: ModelError) -> Limit | None:
        """Return a lower limit that the server would take, if its refusal shows one."""
        if refused.tokens is None:
            return None
        said = str(error.body)
        if (highest := _HIGHEST.search(said)) and int(highest[1]) < refused.tokens:
            self._highest = Limit(int(highest[1]), error.detail)
            return self._highest
        if not (window := _WINDOW.search(said)):
            return None
        self._window = int(window[1])
        if total := _TOTAL.search(said):
            left = refused.tokens - (int(total[1]) - self._window)
            return Limit(left, error.detail) if _FEWEST_TOKENS <= left < refused.tokens else None
        # vLLM stops counting at the first token too many. Whatever is left is less than what it refused.
        return Limit(None, error.detail) if _OUTPUT.search(said) else None
