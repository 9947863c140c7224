"""The trace: strict JSON, one event a line, each chained to the line before."""

from arbitre.trace.appending import TraceFile, TracePath, sink_for
from arbitre.trace.events import Event, Run, Sink

__all__ = ["Event", "Run", "Sink", "TraceFile", "TracePath", "sink_for"]
