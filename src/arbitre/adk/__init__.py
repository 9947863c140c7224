"""For people who have their own ADK agents: the arbiter as an agent, and the gate as a plugin."""

from arbitre.adk.arbiter import Arbiter
from arbitre.adk.plugin import GatePlugin

__all__ = ["Arbiter", "GatePlugin"]
