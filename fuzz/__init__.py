"""Coverage-guided fuzzing of the parsers: `python -m fuzz TARGET --seconds N`.

A target is a module here with `check(data: bytes)`, which raises when a promise is broken, and
`SEEDS`, the inputs to start from. It may list `WORDS` for the fuzzer to insert. Targets do not
import atheris, so the test suite runs each on its seeds.
"""
