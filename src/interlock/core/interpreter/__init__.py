"""The pure interpreter: (workflow, state, input) -> (new state, effects). See `advance.py`."""
