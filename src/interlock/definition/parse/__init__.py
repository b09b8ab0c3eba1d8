"""Nodes to workflows and machines. `definition.load` is the way in."""
