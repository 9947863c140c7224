"""The brief: the facts that a text may state and the limits that it must keep."""

from arbitre.brief.facts import Entry
from arbitre.brief.model import KEYS, Brief, Field, entries, identity, parts, roomiest, saved

__all__ = ["KEYS", "Brief", "Entry", "Field", "entries", "identity", "parts", "roomiest", "saved"]
