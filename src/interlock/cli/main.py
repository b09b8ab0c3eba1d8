"""The entry point: runs a command, and turns its failure into a message and an exit status."""

import gc
import io
import os
import sys

from interlock.cli.output.terminal import RED, warn
from interlock.errors import InterlockError


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        _run(sys.argv[1:] if arguments is None else arguments)
    except InterlockError as error:
        from interlock.cli.output.failures import show_failure

        show_failure(error)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            warn(f"error: {error} [system_error]", RED)
        # Python would try a closed pipe or a full disk again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def _run(arguments: list[str]) -> None:
    # Typer takes longer to load than a file takes to check.
    if arguments[:1] == ["check"]:
        # Modules hold no garbage, so the collector need not search them, now or at exit.
        gc.disable()
        from interlock.cli.checking import check_without_typer

        gc.freeze()
        gc.enable()
        if (status := check_without_typer(arguments[1:])) is not None:
            sys.exit(status)
    from interlock.cli.app import run_app

    run_app(arguments)
