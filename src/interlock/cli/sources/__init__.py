"""Reads the workflow and machine files that a command is given."""
