"""Parses and checks a machine file, without importing the parser or the rules for workflows."""

from interlock.definition.checks.shared_rules import check_values
from interlock.definition.diagnostics import Parsed
from interlock.definition.document import Node, read_document
from interlock.definition.machine import MachineDefinition
from interlock.definition.parse.context import Context
from interlock.definition.parse.machine import machine_of
from interlock.limits import DEFAULT_LIMITS, Limits


def parse_machine(
    source: str | bytes,
    file: str = "machine.yaml",
    *,
    limits: Limits = DEFAULT_LIMITS,
    stored: bool = False,
) -> Parsed[MachineDefinition]:
    """Problems are returned, and no input raises. The machine's graph is not checked here."""
    context = Context(file, limits, stored=stored)
    root = read_document(source, context)
    return context.result(checked_machine(context, root) if root else None)


def checked_machine(context: Context, root: Node) -> MachineDefinition | None:
    machine = machine_of(context, root)
    context.add_findings(check_values(context.sites))
    return machine
