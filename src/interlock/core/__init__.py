"""Pure rules, with no I/O and no clock: interpreter, authority, machines and verifier."""
