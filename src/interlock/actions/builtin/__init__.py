"""The built-in actions. The file `NAME.py` holds the action `NAME`, and is found by that name.

`interlock check` imports these files, so they import nothing heavy: no store, no HTTP client.
"""
