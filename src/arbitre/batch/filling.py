"""A template's keys, with one row's cells in their placeholders and conditions."""

from collections.abc import Mapping

from arbitre.batch.shop import Shop
from arbitre.batch.template import PLACEHOLDER, Template, as_mapping, conditions, is_conditional, placeholders
from arbitre.brief.demands import condition_of, has_value
from arbitre.files.sheets import Row

MISSING = ("", "NaN", "nan", "NULL")
"""What stands in a cell that has no value."""


class Filling:
    def __init__(self, template: Template, shop: Shop) -> None:
        keys = template.keys
        self.named = {name: shop.find(name, f"{{{name}}}") for name in placeholders(keys)}
        """The column of each placeholder."""
        self._conditions = {name: shop.find(name, "when") for name in conditions(keys)}
        self._varying = {key: one for key, one in keys.items() if any((*placeholders(one), *conditions(one)))}
        constant = {key: one for key, one in keys.items() if key not in self._varying}
        self.constant = as_mapping(self._filled(constant, Row(0, ())))
        """The keys that are the same for every row."""

    def keys(self, row: Row) -> dict[str, object]:
        return self.constant | as_mapping(self._filled(self._varying, row))

    def _if_met(self, mention: object, row: Row) -> object:
        """Return the text of a mention whose condition the row meets. A hidden column may be the condition."""
        text, wanted = condition_of(mention, "must_include")
        is_met = all(has_value(row.cells[self._conditions[name]], one, "must_include") for name, one in wanted.items())
        return self._filled(text, row, listed=True) if is_met else None

    def _filled(self, value: object, row: Row, *, listed: bool = False) -> object:
        """Return `value` with each `{column}` replaced. An item of a list goes when a cell that it names is empty."""
        if is_conditional(value):
            return self._if_met(value, row)
        if isinstance(value, Mapping):
            return {key: self._filled(item, row) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self._filled(item, row, listed=True) for item in value]
        if not isinstance(value, str):
            return value
        cells = {name: row.cells[self.named[name]] for name in placeholders(value)}
        cells = {name: "" if cell in MISSING else cell for name, cell in cells.items()}
        if listed and not all(cells.values()):
            return None
        return PLACEHOLDER.sub(lambda match: cells[match[1]] if match[1] else match[0][0], value) or None
