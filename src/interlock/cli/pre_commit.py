"""The pre-commit hook: `interlock check` on the paths given, or else on every definition in git."""

import os
import subprocess
import sys
from pathlib import Path

from interlock.actions.registry import BUILT_IN_NAMES
from interlock.cli.main import main
from interlock.definition.files import definitions_among


def tracked_definitions() -> list[str]:
    listed = subprocess.check_output(["git", "ls-files", "-z"]).split(b"\0")
    files = (Path(os.fsdecode(name)) for name in listed)
    return [str(file) for file in definitions_among(files, BUILT_IN_NAMES)]


def run(words: list[str]) -> None:
    names_paths = any(os.path.lexists(word) for word in words)
    found = [] if names_paths else tracked_definitions()
    # With nothing to check it passes, but a mistyped path is left for `check` to refuse.
    if found or not all(word.startswith("-") for word in words):
        main(["check", *words, *found])


if __name__ == "__main__":
    run(sys.argv[1:])
