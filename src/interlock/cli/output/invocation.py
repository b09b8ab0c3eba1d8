"""Writes a suggested command so that it can be pasted into a shell."""

import shlex
import shutil
import sys
from pathlib import Path


def command_line(*arguments: str) -> str:
    return shlex.join([*_program(), *arguments])


def _program() -> list[str]:
    """When this program is run from a clone, it is not on the PATH."""
    if shutil.which("interlock"):
        return ["interlock"]
    if Path(sys.argv[0]).name == "__main__.py":
        return [sys.executable, "-m", "interlock"]
    return sys.argv[:1]
