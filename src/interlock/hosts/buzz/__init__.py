"""Buzz as a host: the adapter that speaks its protocol, and `interlock import`."""
