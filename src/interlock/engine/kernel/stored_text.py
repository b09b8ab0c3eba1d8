"""Compiles a text that was saved earlier, perhaps under other limits, plug-ins or checks."""

import sys
from dataclasses import dataclass, fields, replace
from typing import Any

from interlock.core.machine import Machine
from interlock.definition.diagnostics import DefinitionError, Parsed, errors_in
from interlock.definition.fields import ActionSpec
from interlock.definition.parse.outline import FindAction
from interlock.definition.workflow import Workflow
from interlock.errors import Invalid
from interlock.limits import Limits

# The text passed the limits of its day, and one that is lowered later must not stop it.
STORED_LIMITS = replace(
    Limits(**{limit.name: sys.maxsize for limit in fields(Limits)}), min_interval_seconds=1
)
# These leave the steps as they were, and so are nothing to a run that has started.
_SCHEDULE_ERRORS = ("bad-timezone", "bad-cron")


class NoLongerLoads(DefinitionError):
    """A stored definition that this server cannot compile."""

    def __init__(self, what: str, cause: DefinitionError) -> None:
        super().__init__(cause.diagnostics)
        self.message = f"{what} no longer loads on this server: {cause.message}"
        self.args = (self.message,)


@dataclass(frozen=True, slots=True)
class Compiled:
    # What the runs that have started go on with, if they can.
    workflow: Workflow | None
    # Why no new run can start.
    problem: DefinitionError | None = None

    def for_new_runs(self) -> Workflow:
        if self.problem is not None:
            raise NoLongerLoads("the workflow", self.problem)
        return self.for_started_runs()

    def for_started_runs(self) -> Workflow:
        if self.workflow is None:
            assert self.problem is not None
            raise NoLongerLoads("the version that the run started with", self.problem)
        return self.workflow


def parse_workflow(source: str, **options: Any) -> Parsed[Workflow]:
    # Imported here, because the library uses the catalog and must not load the workflow parser.
    from interlock.definition import load

    return load.parse_workflow(source, **options)


def compile_stored(source: str, find_action: FindAction) -> Compiled:
    def installed(name: str) -> ActionSpec | None:
        try:
            return find_action(name)
        except Invalid:
            return None

    def or_stand_in(name: str) -> ActionSpec:
        return installed(name) or ActionSpec(name, "Is not installed.", {}, outside=True)

    parsed = parse_workflow(source, limits=STORED_LIMITS, find_action=installed, stored=True)
    if parsed.value is not None:
        return Compiled(parsed.value)
    problem = DefinitionError(parsed.diagnostics)
    lenient = parse_workflow(source, limits=STORED_LIMITS, find_action=or_stand_in, stored=True)
    workflow = lenient.partial
    if workflow is None or any(
        e.code not in _SCHEDULE_ERRORS for e in errors_in(lenient.diagnostics)
    ):
        return Compiled(None, problem)
    # What a missing action's fields read is not known, so every output is kept for its return.
    return Compiled(replace(workflow, reads=workflow.reads | {("steps",)}), problem)


def compile_stored_machine(name: str, source: str) -> Machine:
    """Raises NoLongerLoads."""
    try:
        return Machine.parse(source, f"{name}.yaml", limits=STORED_LIMITS, stored=True)
    except DefinitionError as error:
        raise NoLongerLoads(f'the machine "{name}"', error) from None
