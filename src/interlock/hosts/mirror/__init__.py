"""The jobs that copy a host's channels, members and messages into the engine's own tables."""
