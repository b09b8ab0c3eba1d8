"""Admission: decides whether an event starts a run, and starts the run or records why not.

A declined event is returned, not raised, since its record must commit together with the event.
"""
