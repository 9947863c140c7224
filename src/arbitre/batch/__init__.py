"""One brief a row. Importing this does not load ADK.

plan = prepare(Source(sheet, template), ModelOptions(model))   # validates every row; calls nothing
summary = await run(plan, Limits())                     # does what is left to do
export(plan.batch.id, Path("out.xlsx"))
"""

from arbitre.batch.output import Edit, export
from arbitre.batch.plan import prepare
from arbitre.batch.records import Records, open_records
from arbitre.batch.runner import run
from arbitre.batch.template import Template
from arbitre.batch.types import Batch, BatchRow, Limits, ModelOptions, Plan, RowStatus, Source, Summary

__all__ = [
    "Batch",
    "BatchRow",
    "Edit",
    "Limits",
    "ModelOptions",
    "Plan",
    "Records",
    "RowStatus",
    "Source",
    "Summary",
    "Template",
    "export",
    "open_records",
    "prepare",
    "run",
]
