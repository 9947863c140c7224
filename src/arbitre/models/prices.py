"""List prices, from the table that ships with `genai-prices`."""

from decimal import Decimal

_SELLERS = {"gemini": "google", "openai": "openai"}
_FREE = ("builtin", "local", "ollama", "script")


def price(model: str, input_tokens: int, output_tokens: int) -> Decimal | None:
    """What one call to `model`, a spec or the name of a model object, costs in US dollars. None when not known."""
    kind, colon, name = model.partition(":")
    if kind in _FREE:
        return Decimal(0)
    import genai_prices

    usage = genai_prices.Usage(input_tokens=input_tokens, output_tokens=output_tokens)
    try:
        return genai_prices.calc_price(usage, name if colon else model, provider_id=_SELLERS.get(kind)).total_price
    except (LookupError, ValueError):
        return None
