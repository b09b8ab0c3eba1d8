"""Decides whether something that happened starts a run, and starts it or records why not.

A refusal is returned, not raised: its record must commit with the event that it is about.
"""

from interlock.engine.intake.admission import consider
from interlock.engine.intake.occurrence import Occurrence

__all__ = ["Occurrence", "consider"]
