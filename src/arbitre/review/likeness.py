"""The near copies of a stored batch, in a form that another process can be asked for."""

from arbitre.batch.likeness import Likeness
from arbitre.review.rows import open_reviewed
from arbitre.store.database import StorePath
from arbitre.trace import TracePath


def likeness_of(batch: str, store: StorePath, trace: TracePath) -> Likeness:
    with open_reviewed(batch, store, trace) as reviewed:
        return reviewed.likeness()
