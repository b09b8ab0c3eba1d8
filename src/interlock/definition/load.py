"""Parses a workflow, or a file of either kind. Problems are returned, and no input raises.

`parse/machine.py` parses a machine alone, so that the library need not load the workflow parser.
"""

from interlock.definition.diagnostics import Parsed
from interlock.definition.document import Map, Node
from interlock.definition.machine import MachineDefinition
from interlock.definition.parse.context import Context
from interlock.definition.parse.machine import machine_of
from interlock.definition.parse.outline import FindAction
from interlock.definition.parse.workflow import WORKFLOW_KEYS, workflow_of
from interlock.definition.suggest import as_read
from interlock.definition.workflow import Workflow
from interlock.limits import DEFAULT_LIMITS, Limits

_OF_A_WORKFLOW = {"trigger", "steps"}
_OF_A_MACHINE = {"machine", "transitions"}


def parse_workflow(
    source: str | bytes,
    file: str = "workflow.yaml",
    *,
    limits: Limits = DEFAULT_LIMITS,
    find_action: FindAction | None = None,
    stored: bool = False,
) -> Parsed[Workflow]:
    """`find_action` is asked only for actions that are not built in.

    A `stored` text is spared the errors that only refuse a save.
    """
    context = Context(file, limits, stored=stored)
    return context.parse(source, lambda c, root: workflow_of(c, root, find_action))


def parse_definition(
    source: str | bytes,
    file: str,
    *,
    limits: Limits = DEFAULT_LIMITS,
    find_action: FindAction | None = None,
) -> Parsed[Workflow | MachineDefinition]:
    """A machine if the file has `machine` or `transitions` and neither `trigger` nor `steps`."""

    def either(context: Context, root: Node) -> Workflow | MachineDefinition | None:
        keys = set(map(as_read, root.entries if isinstance(root, Map) else ()))
        if keys & _OF_A_MACHINE and not keys & _OF_A_WORKFLOW:
            return machine_of(context, root)
        if keys and not keys & _OF_A_WORKFLOW and keys.difference(WORKFLOW_KEYS):
            message = (
                'this is neither a workflow, with "trigger" and "steps", '
                'nor a machine, with "machine" and "transitions"'
            )
            hint = "move other tools' files out of the folder, and call a test NAME.test.yaml"
            context.error(root.span, "not-a-definition", message, hint)
            return None
        return workflow_of(context, root, find_action)

    return Context(file, limits).parse(source, either)
