"""How text, JSON, times, schedules and emoji are written. Nothing here knows of workflows."""
