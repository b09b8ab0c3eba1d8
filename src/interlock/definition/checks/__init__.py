"""Rules that find mistakes in values which the parser has built.

A rule is a function that takes one site (see `definition.sites`) and yields a `Finding` for each
mistake. It changes nothing. To add one, write it in the file for its subject, and list it in
`shared_rules.py` if it applies to a machine's effect too, or else in `workflow_rules.py`.

A finding is an error if the file is certainly wrong, and a warning if it may be meant. An error
refuses a save, but a text that was stored before the rule existed still loads.
"""
