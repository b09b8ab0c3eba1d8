"""The entry point. Only the module of the command that was named is imported."""

from __future__ import annotations

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from interlock.cli.output.terminal import RED, say, warn
from interlock.errors import InterlockError

if TYPE_CHECKING:
    import typer

# Set by a shell that asks for completions.
COMPLETING = "_INTERLOCK_COMPLETE"

# By name: the function or group, as `module:attribute` in `commands`, and its line in the help.
COMMANDS = {
    "init": ("init:init", "Start a project."),
    "check": ("check:check", "Check workflow and machine files against each other."),
    "test": ("test_command:test", "Run *.test.yaml scenarios on a virtual clock."),
    "schedule": ("schedule:schedule", "Show when a schedule fires next."),
    "graph": ("graph:graph", "Draw a workflow or a machine."),
    "schema": ("schema:schema", "Print the JSON Schema of workflows or machines."),
    "serve": ("serve:serve", "Run the server."),
    "attach": ("attach:attach", "Run the server as a bot on a Buzz relay."),
    "import": ("import_command:import_workflows", "Copy a Buzz relay's workflows to a folder."),
    "console": ("console:console", "Print a link that signs you in to the web console."),
    "apply": ("apply:apply", "Make the server match a folder."),
    "workflows": ("workflows:app", "Save, switch and run workflows."),
    "runs": ("runs:app", "Follow, cancel and retry runs."),
    "approvals": ("approvals:app", "See and answer requests for approval."),
    "entities": ("entities:app", "Create, inspect and move entities."),
    "machines": ("machines:app", "Inspect and change state machines."),
    "channels": ("channels:app", "Manage, read and post in channels."),
    "dms": ("messages:dms", "Read the direct messages sent to you."),
    "members": ("members:app", "Manage members, their roles and their tokens."),
    "communities": ("communities:app", "List and create communities."),
    "secrets": ("secrets:app", "Set and delete secrets."),
    "audit": ("audit:app", "Read the audit trail and verify the entity log."),
    "backup": ("backup:app", "Back up a database with its key, and restore it."),
    "completion": ("completion:completion", "Print the completion script for a shell."),
}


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
    import typer

    app = build_app(_words_typed() if COMPLETING in os.environ else arguments)
    typer.main.get_command(app)(arguments, prog_name="interlock")


def _words_typed() -> list[str]:
    from typer.completion import completion_init  # type: ignore[attr-defined]

    completion_init()
    return (os.environ.get("_TYPER_COMPLETE_ARGS") or os.environ.get("COMP_WORDS", "")).split()[1:]


def build_app(arguments: Sequence[str]) -> typer.Typer:
    """Load the command that `arguments` name. The others appear only as lines of the help."""
    import typer

    from interlock.cli.wiring import wired

    def interlock(
        version: bool = typer.Option(
            False, "--version", callback=_show_version, is_eager=True, help="Show the version."
        ),
    ) -> None:
        """Durable YAML workflows for chat channels, checked against protected state machines.

        Example: interlock init demo && interlock serve demo
        """

    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(interlock)
    named = next((word for word in arguments if not word.startswith("-")), None)
    for name, (target, summary) in COMMANDS.items():
        command = _load(target) if name == named else typer.Typer()
        if isinstance(command, typer.Typer):
            for each in command.registered_commands:
                each.callback = each.callback and wired(each.callback)
            app.add_typer(command, name=name, short_help=summary, no_args_is_help=True)
        else:
            assert callable(command)
            app.command(name, short_help=summary)(wired(command))
    return app


def _load(target: str) -> object:
    module, _, attribute = target.partition(":")
    return getattr(import_module(f"interlock.cli.commands.{module}"), attribute)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"interlock {version('interlock')}")
        sys.exit(0)
