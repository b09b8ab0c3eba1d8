"""What all of the engine stands on: jobs, tasks, the clock, keys and compiled definitions."""
