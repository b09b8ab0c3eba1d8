"""Messages, reactions and notices as they are stored. Nothing here starts a run."""
