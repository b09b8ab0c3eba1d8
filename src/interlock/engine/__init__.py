"""Drives the core over the store: triggers, runs, timers, actions and channels."""
