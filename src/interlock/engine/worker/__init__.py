"""Runs tasks as they come due, and removes old data."""
