"""Durable YAML workflows for chat channels, checked against protected state machines."""
