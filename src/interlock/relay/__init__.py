"""Buzz's events as requests to the engine, and the engine's data as Buzz's events."""
