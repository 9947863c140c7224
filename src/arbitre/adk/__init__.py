"""For people who have their own ADK agents: the arbiter as an agent, the standard tools, and the gate as a plugin."""

from arbitre.adk.arbiter import Arbiter
from arbitre.adk.plugin import GatePlugin
from arbitre.adk.toolset import tools

__all__ = ["Arbiter", "GatePlugin", "tools"]
