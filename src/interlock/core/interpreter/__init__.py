"""The pure interpreter: (workflow, state, input) -> (new state, effects)."""

from interlock.core.interpreter.advance import Advance, advance

__all__ = ["Advance", "advance"]
