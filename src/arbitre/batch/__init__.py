"""One brief a row. Importing this does not load ADK.

plan = prepare(Source(sheet, template), Setup(model))   # validates every row; calls nothing
summary = await run(plan, Limits())                     # does what is left to do
export(plan.batch.id, Path("out.xlsx"))
"""

from arbitre.batch.exporting import Edit, export
from arbitre.batch.intake import prepare
from arbitre.batch.model import Batch, BatchRow, Limits, Plan, RowStatus, Setup, Source, Summary
from arbitre.batch.records import Records, open_records
from arbitre.batch.running import run
from arbitre.batch.template import Template

__all__ = [
    "Batch",
    "BatchRow",
    "Edit",
    "Limits",
    "Plan",
    "Records",
    "RowStatus",
    "Setup",
    "Source",
    "Summary",
    "Template",
    "export",
    "open_records",
    "prepare",
    "run",
]
