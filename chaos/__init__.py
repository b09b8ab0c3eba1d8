"""The fault campaign: `make chaos`. Its method is in docs/guarantees.md."""
