"""What is known about a name before a run: its type, and whether it has a value at a position.

The parser records positions, and the rules in `definition.checks` ask the questions.
"""
