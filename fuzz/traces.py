"""Any file gives an audit and a drawing, or an ArbitreError; and a change to what it says never passes.

pip install atheris && python fuzz/traces.py -max_total_time=180
"""

import io
import sys
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["arbitre.trace", "arbitre.audit_log", "arbitre.cli.output.trace"]):
    from arbitre import ArbitreError
    from arbitre.audit_log import audit_lines
    from arbitre.cli.output import trace
    from arbitre.trace.reader import parse

SEED = (Path(__file__).parents[1] / "tests/released/trace-1.jsonl").read_bytes()
ORIGINAL = [line.event for line in parse(io.BytesIO(SEED), name="seed")]


def one_input(data):
    source = atheris.FuzzedDataProvider(data)
    at, cut = source.ConsumeIntInRange(0, len(SEED)), source.ConsumeIntInRange(0, 40)
    content = SEED[:at] + source.ConsumeBytes(len(data)) + SEED[at + cut :]
    with suppress(ArbitreError):
        lines = list(parse(io.BytesIO(content), name="trace"))
        events = [line.event for line in lines if line.event]
        assert not audit_lines(lines).ok or events == ORIGINAL[: len(events)]
        list(trace.summaries(lines))
        if events:
            trace.draw(events)


atheris.Setup(sys.argv, one_input)
atheris.Fuzz()
