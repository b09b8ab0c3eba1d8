"""`interlock graph`."""

from typing import Annotated, Literal

import typer

from interlock.cli.options import FileArgument
from interlock.cli.output.terminal import say_document
from interlock.cli.sources.definitions import load_one
from interlock.core.diagrams import machine_graph, workflow_graph
from interlock.core.machine import Machine

Notation = Literal["mermaid", "dot"]


def graph(
    file: FileArgument,
    format: Annotated[Notation, typer.Option(help="The language to write.")] = "mermaid",
) -> None:
    """Draw a workflow or a machine, as Mermaid or DOT. Needs no server.

    Example: interlock graph order.yaml --format dot | dot -Tsvg > order.svg
    """
    loaded = load_one(file)
    if isinstance(loaded, Machine):
        say_document(machine_graph(loaded, format))
    else:
        say_document(workflow_graph(loaded, format))
