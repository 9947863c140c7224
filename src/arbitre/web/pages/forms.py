"""The part of a brief that the Write and Batches screens both ask for."""

from arbitre.brief.loader import parse_keys
from arbitre.errors import FileError
from arbitre.web.bodies import Body
from arbitre.web.pages.render import Refusal


class BriefForm(Body):
    task: str = ""
    language: str = ""
    min_words: str = ""
    max_words: str = ""
    must_include: str = ""
    must_avoid: str = ""
    voice: str = ""
    more: str = ""
    """Any other key, in YAML."""

    def keys(self) -> dict[str, object]:
        """Return the brief's keys. A filled box wins over the same key in `more`."""
        boxes: dict[str, object] = {
            "task": self.task.strip(),
            "language": self.language,
            "words": self._words(),
            "must_include": [line for line in self.must_include.splitlines() if line.strip()],
            "must_avoid": [line for line in self.must_avoid.splitlines() if line.strip()],
            "voice": self.voice.strip(),
        }
        try:
            more = parse_keys(self.more, name="brief.yaml")
        except FileError as error:
            raise Refusal(422, "bad_settings", problem=str(error)) from None
        return more | {key: value for key, value in boxes.items() if value}

    def _words(self) -> list[str] | None:
        low, high = self.min_words.strip(), self.max_words.strip()
        if not low and not high:
            return None
        low = low or "0"
        if not (low.isdecimal() and high.isdecimal() and float(low) <= float(high) > 0):
            raise Refusal(422, "bad_range")
        return [low, high]
