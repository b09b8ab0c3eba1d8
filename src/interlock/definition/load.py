"""Text to a workflow or a machine, with every problem found on the way. No input raises."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from interlock.definition.diagnostics import DefinitionError, Diagnostic
from interlock.definition.document import Map, Node, read_document
from interlock.definition.machine import MachineDefinition
from interlock.definition.parse.context import Context
from interlock.definition.parse.machine import machine_of
from interlock.definition.parse.outline import FindAction
from interlock.definition.parse.workflow import WORKFLOW_KEYS, workflow_of
from interlock.definition.suggest import as_read
from interlock.definition.workflow import Workflow
from interlock.limits import DEFAULT_LIMITS, Limits

T = TypeVar("T")

_OF_A_WORKFLOW = {"trigger", "steps"}
_OF_A_MACHINE = {"machine", "transitions"}


@dataclass(frozen=True)
class Parsed(Generic[T]):
    # None if there is any error.
    value: T | None
    # Sorted by position.
    diagnostics: tuple[Diagnostic, ...]
    # `value`, or with errors a best effort, if they leave the steps or the graph intact. It is
    # for reporting further problems in the same pass, and never for running.
    partial: T | None = None

    def unwrap(self) -> T:
        """The value. Raises DefinitionError, with every diagnostic, if there is any error."""
        if self.value is None:
            raise DefinitionError(self.diagnostics)
        return self.value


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
    return _parse(source, context, lambda c, root: workflow_of(c, root, find_action))


def parse_machine(
    source: str | bytes,
    file: str = "machine.yaml",
    *,
    limits: Limits = DEFAULT_LIMITS,
    stored: bool = False,
) -> Parsed[MachineDefinition]:
    """Checks the file's shape only, not its graph."""
    return _parse(source, Context(file, limits, stored=stored), machine_of)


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

    return _parse(source, Context(file, limits), either)


def _parse(
    source: str | bytes, context: Context, build: Callable[[Context, Node], T | None]
) -> Parsed[T]:
    root = read_document(source, context, context.limits)
    built = None if root is None else build(context, root)
    return Parsed(None if context.has_errors else built, context.diagnostics, built)
