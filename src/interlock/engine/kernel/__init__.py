"""The base of the engine: jobs, tasks, the clock, keys and compiled definitions."""
