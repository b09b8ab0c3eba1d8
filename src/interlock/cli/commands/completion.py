"""`interlock completion`."""

from typing import Annotated, Literal

import typer
from typer.completion import get_completion_script  # type: ignore[attr-defined]

from interlock.cli.app import COMPLETING
from interlock.cli.output.terminal import write

Shell = Literal["bash", "zsh", "fish"]


def completion(
    shell: Annotated[Shell, typer.Argument(metavar="SHELL", help="Your shell.")],
) -> None:
    """Print the script that completes commands, options and their choices.

    Load it from your shell's start-up file.

    Example: eval "$(interlock completion bash)"
    """
    write(get_completion_script(prog_name="interlock", complete_var=COMPLETING, shell=shell))
