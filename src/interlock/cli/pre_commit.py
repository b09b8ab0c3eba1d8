"""The pre-commit hook: `interlock check` on the paths given, or else on every definition in git."""

import os
import re
import subprocess
import sys
from pathlib import Path

from interlock.cli.main import main
from interlock.definition.actions import BUILT_IN_ACTIONS
from interlock.definition.triggers import TRIGGERS

_SUFFIXES = [f":(icase)*.{suffix}" for suffix in ("yaml", "yml", "json")]
# As `check` does in a folder, it passes over hidden files and scenarios.
_LEFT_OUT = [":(exclude,glob)**/.*", ":(exclude,glob)**/.*/**", ":(exclude,icase)*.test.*"]


def is_definition(content: bytes) -> bool:
    """By its words and not by parsing it, since a definition with broken syntax must be checked."""
    # Without its zero bytes, the ASCII of a UTF-16 or UTF-32 file can be searched too.
    text = content.replace(b"\0", b"").replace(b"\r", b"\n").decode("ascii", "ignore")

    def has(key: str, value: str = "") -> bool:
        pattern = rf"""(?:^|[{{,-])[ \t]*["']?{key}["']?\s*:\s*["']?{value}"""
        return re.search(pattern, text, re.MULTILINE) is not None

    has_trigger = has("trigger") and has("on", rf"(?:{'|'.join(TRIGGERS)})\b")
    has_action = has("action", rf"(?:{'|'.join(BUILT_IN_ACTIONS)})\b")
    if has_trigger + has_action + has("steps") >= 2:
        return True
    return has("machine", r"\w") and (has("initial") or has("transitions"))


def tracked_definitions() -> list[str]:
    listed = subprocess.check_output(["git", "ls-files", "-z", "--", *_SUFFIXES, *_LEFT_OUT])
    paths = (Path(os.fsdecode(name)) for name in listed.split(b"\0"))
    return [str(path) for path in paths if path.is_file() and is_definition(path.read_bytes())]


def run(words: list[str]) -> None:
    names_paths = any(os.path.lexists(word) for word in words)
    found = [] if names_paths else tracked_definitions()
    # With nothing to check it passes, but a mistyped path is left for `check` to refuse.
    if found or not all(word.startswith("-") for word in words):
        main(["check", *words, *found])


if __name__ == "__main__":
    run(sys.argv[1:])
