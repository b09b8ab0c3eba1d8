"""Posts messages, reactions, notices and notifications. Nothing here starts a run."""
