"""The Python library: a program's own code behind the same guard that workflows pass."""
