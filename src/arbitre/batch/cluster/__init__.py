"""Rows on Temporal: one small workflow a row, so no history grows with the sheet.

The submitter stays in charge of budgets, the store and the trace. Workers hold the keys, and nothing else.
"""

from importlib.util import find_spec

from arbitre.errors import UsageError

if not find_spec("temporalio"):
    raise UsageError("Temporal's client is not installed. Install the extra: pip install 'arbitre[cluster]'.")
