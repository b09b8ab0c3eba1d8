"""What the engine does for inside actions. `context.py` is the object that they are handed."""
