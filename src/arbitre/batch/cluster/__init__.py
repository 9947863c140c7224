"""Rows on Temporal: one small workflow a row, so no history grows with the sheet.

The submitter stays in charge of budgets, the store and the trace. Workers hold the keys, and nothing else.
"""

from importlib.util import find_spec

from arbitre.errors import UsageError
from arbitre.languages.messages import message

if not find_spec("temporalio"):
    raise UsageError(message("batch.no_temporal"))
