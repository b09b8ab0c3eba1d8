"""Entities: the guard that every writer passes, reservations, effects and the log."""
