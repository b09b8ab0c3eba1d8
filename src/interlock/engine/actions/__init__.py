"""What steps do: one file for each action, registered in `registry.py`."""
