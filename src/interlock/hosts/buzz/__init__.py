"""Buzz as a host: its adapter, and `interlock import`."""
