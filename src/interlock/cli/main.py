"""The entry point. Only the module of the command that was named is imported."""

import io
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from interlock.cli.failures import show_failure
from interlock.cli.terminal import say
from interlock.errors import InterlockError

# By name: the function or group, as `module:attribute` in this package, and its line in the help.
COMMANDS = {
    "init": ("init:init", "Start a project."),
    "check": ("check:check", "Check workflow and machine files against each other."),
    "test": ("test_command:test", "Run *.test.yaml scenarios on a virtual clock."),
    "schedule": ("schedule:schedule", "Show when a schedule fires next."),
    "graph": ("graph:graph", "Draw a workflow or a machine."),
    "serve": ("serve:serve", "Run the server."),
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
}


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        typer.main.get_command(build_app(sys.argv[1:]))(prog_name="interlock")
    except InterlockError as error:
        show_failure(error)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)


def build_app(arguments: Sequence[str]) -> typer.Typer:
    """The command that `arguments` name, and the others as mere lines of the help."""
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_interlock)
    named = next((word for word in arguments if not word.startswith("-")), None)
    for name, (target, summary) in COMMANDS.items():
        command = _load(target) if name == named else typer.Typer()
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, short_help=summary, no_args_is_help=True)
        else:
            assert callable(command)
            app.command(name, short_help=summary)(command)
    return app


def _load(target: str) -> object:
    module, _, attribute = target.partition(":")
    return getattr(import_module(f"interlock.cli.{module}"), attribute)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        say(f"interlock {version('interlock')}")
        raise typer.Exit


def _interlock(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Durable YAML workflows for chat channels, checked against protected state machines.

    Example: interlock init demo && interlock serve demo
    """
