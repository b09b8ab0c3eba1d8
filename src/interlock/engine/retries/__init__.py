"""Resumes a failed run, and offers the event of a past run to another version."""
