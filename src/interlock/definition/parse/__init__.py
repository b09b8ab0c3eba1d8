"""Builds workflows and machines from YAML nodes. `definition.load` is the entry point.

The parser reports what keeps it from building a value: a wrong type, a missing key, bad syntax or
a limit. It records each value that it builds as a site, for the rules in `definition.checks`.
"""
