"""Commands to suggest, written so that they can be pasted."""

import shlex
import shutil
import sys
from pathlib import Path


def command_line(*arguments: str) -> str:
    return shlex.join([*_program(), *arguments])


def _program() -> list[str]:
    """Run from a clone, this program is not on the PATH."""
    if shutil.which("interlock"):
        return ["interlock"]
    if Path(sys.argv[0]).name == "__main__.py":
        return [sys.executable, "-m", "interlock"]
    return sys.argv[:1]
