"""`interlock schema`."""

from importlib.metadata import entry_points
from typing import Annotated, Any, Literal

import typer

from interlock.actions.registry import BUILT_IN_NAMES, ENTRY_POINT_GROUP, Actions
from interlock.cli.output.terminal import say_json
from interlock.definition.schema import machine_schema, workflow_schema

Subject = Literal["workflow", "machine"]


def schema(
    of: Annotated[Subject, typer.Argument(metavar="KIND", help="The kind of file.")] = "workflow",
    strict: Annotated[
        bool, typer.Option("--strict", help="Refuse a workflow's unknown keys, too.")
    ] = False,
) -> None:
    """Print the JSON Schema of workflow or machine files. It knows installed plug-ins.

    Example: interlock schema machine > machine.schema.json
    """
    say_json(schema_of(of, strict=strict))


def schema_of(subject: Subject, *, strict: bool) -> dict[str, Any]:
    if subject == "machine":
        return machine_schema()
    names = [*sorted(entry_points(group=ENTRY_POINT_GROUP).names), *BUILT_IN_NAMES]
    return workflow_schema(filter(None, map(Actions().find_spec, names)), strict=strict)
