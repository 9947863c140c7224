"""A key and its value as one readable line: `weight_kg: 1.1` becomes "Weight: 1.1 kg"."""

import re

from arbitre import languages
from arbitre.serialize import Json
from arbitre.text.headers import Header, read_header
from arbitre.text.lexicon import lexicon

_BARE_NUMBERS = re.compile(r"-?\d[\d\s.,]*(?:[-–x×]\s?\d[\d\s.,]*){0,2}")
_DECIMAL = re.compile(r"\d+\.\d\d?")
"""With three digits, the point could part thousands."""
_BRACKET = re.compile(r"\s*[(\[](?:(?:in|en) )?([^\s()\[\]]+(?: [^\s()\[\]]+)?)[)\]]")
_SYMBOLS = {"m2": "m²", "m3": "m³", "cm2": "cm²", "pct": "%", "c": "°C"}
_SYMBOLS |= {symbol.lower(): symbol for symbol in ("W", "V", "kW", "kWh", "Wh", "mAh", "GB", "Go", "EUR", "GBP", "USD")}
_LONGEST_LABEL = 100


def says(kind: str, words: str) -> bool:
    """Return whether `words`, as a whole, are of a kind that the language data lists."""
    plain = read_header(words[:_LONGEST_LABEL], lexicon(languages.DEFAULT, mixed=True)).text.strip(" :*\u00a0")
    return bool(languages.pattern("builtin", kind).fullmatch(plain))


def capitalised(text: str) -> str:
    """Return `text` with a capital, unless it opens with an address or a name such as iPhone."""
    return text[0].upper() + text[1:] if re.match(r"[a-zà-ÿ'’-]+(?![\w.@/'’-])", text) else text


def labelled(key: str, value: Json, language: str) -> str:
    header, words = read_header(key, lexicon(language, mixed=True)), languages.load(language, "builtin")
    label, text = header.text, str(value)
    if isinstance(value, float):
        text = f"{value:.12f}".rstrip("0").rstrip(".").replace(".", lexicon(language).decimal_mark)
    elif _DECIMAL.fullmatch(text) and (header.unit or says("price_label", key)):
        text = text.replace(".", lexicon(language).decimal_mark)
    if text.lower() in ("true", "false", "vrai", "faux") or (text in ("0", "1") and says("flag", key)):
        text = words["answers"]["yes" if says("yes", text) else "no"]
    elif _BARE_NUMBERS.fullmatch(text) and (unit := _unit(header)):
        label, symbol = unit[0], _SYMBOLS.get(unit[1].lower(), unit[1])
        text = (words["price"] if symbol in "£$€" else "{number} {symbol}").format(number=text, symbol=symbol)
    if key[:1].islower():
        # The capitals of camelCase only part its words.
        label = re.sub(r"\b[A-Z][a-z]+", lambda word: word[0] if word[0] in key.split() else word[0].lower(), label)
    label = re.sub(r"\b(?:ht|ttc|vat|tva|sku|ean|dpe|epc|url|id)\b", lambda word: word[0].upper(), label)
    label = re.sub(r"\bm2\b", "m²", re.sub(r"(?<=[a-z]{3})\.(?=[a-z]{3})| \(0/1\)", " ", label))
    return str(words["line"].format(label=capitalised(" ".join(label.split()).rstrip(" ?:*")), value=text)).strip()


def _unit(header: Header) -> tuple[str, str] | None:
    """Return the label without its unit, and the unit. In doubt, as in `price_m2` or `size_m`, the label keeps it."""
    if not header.unit:
        return None
    text, (start, end) = header.text, header.unit_span
    for bracket in _BRACKET.finditer(text):
        if bracket.start(1) == start:
            return text[: bracket.start()] + text[bracket.end() :], bracket[1]
    before, symbol, after = re.sub(r" (?:in|en) $", "", text[:start]).strip(), text[start:end], text[end:]
    is_sure = header.unit.measures in ("money", "share") or says("plain_unit", symbol) or says("measure", before)
    may_part = not after or (header.unit.measures == "money" and after[0] == " ")
    return (before + after, symbol) if is_sure and may_part and before[-1:].isalpha() else None
