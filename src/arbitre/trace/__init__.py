"""The trace: strict JSON, one event a line, each chained to the line before."""

from arbitre.trace.events import Event, Run, Sink
from arbitre.trace.writer import TraceFile, TracePath, sink_for

__all__ = ["Event", "Run", "Sink", "TraceFile", "TracePath", "sink_for"]
