"""Helpers for the tests of a program that uses Interlock."""

from interlock.library.compliance import assert_handlers_comply

__all__ = ["assert_handlers_comply"]
