"""The writer and the critic that need no language model: rules, and each language's data."""

from arbitre.workshop.builtin.composer import Composition, compose
from arbitre.workshop.builtin.critic import Appraisal, appraise

__all__ = ["Appraisal", "Composition", "appraise", "compose"]
