"""The files that a run ends with: the output, and the export for the shop."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from arbitre.batch import RowStatus, Source, shop_file
from arbitre.batch.destination import Destination
from arbitre.batch.shop_file import Shipped
from arbitre.errors import FileError
from arbitre.languages.messages import message
from arbitre.models.specs import BUILTIN
from arbitre.review.rows import ReviewedBatch
from arbitre.store.damage import DamageError


@dataclass(frozen=True)
class Delivery:
    counts: Mapping[RowStatus, int]
    written: Mapping[Path | None, Path | None]
    """Each file that was written, and the copy of its old content if one had to be kept."""
    output: Path | None
    export: Path | None
    shipped: Shipped | None


def deliver(reviewed: ReviewedBatch, source: Source, files: Sequence[Destination], *, retried: bool) -> Delivery:
    """Write each file as the batch now stands."""
    store = files[0].store
    by_rules = reviewed.batch.layout.models.get("writer", BUILTIN) == BUILTIN
    written: dict[Path | None, Path | None] = {}
    shipped = None
    try:
        with TemporaryDirectory(prefix="arbitre-") as folder:
            new = {file: Path(folder, str(number), file.path.name) for number, file in enumerate(files)}
            output = next((new[file] for file in files if file.path == source.output), None)
            exported = reviewed.export(output, store)
            # A run that achieved nothing must not replace the output of one that did.
            achieved = any(exported.counts[status] for status in ("accepted", "rejected", "impossible"))
            for file in files:
                if file.path == source.export:
                    # Last week's export would put last week's prices back in the shop.
                    shipped = shop_file.write(reviewed.batch.id, source, new[file], reviewed.publishable, store)
                elif not achieved and file.path.exists():
                    continue
                written[file.path] = file.replace_with(new[file], exported.reviewed, by_rules=by_rules)
    except DamageError:
        raise
    except (FileError, OSError) as error:
        again = message("batch.without_retry") if retried else message("batch.same_command")
        raise FileError(message("batch.nothing_lost", error=error, again=again, store=store)) from None
    return Delivery(
        exported.counts, written, source.output if source.output in written else None, source.export, shipped
    )
