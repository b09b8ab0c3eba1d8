"""An inside step that is being run, as the engine sees it."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from interlock.core.run_state import OpenStep
from interlock.definition.scope import Scope
from interlock.definition.workflow import Step, Workflow
from interlock.engine.kernel.work import Work
from interlock.store.runs import RunRow
from interlock.store.tasks import TaskRow


class InsideStep(Struct, frozen=True):
    work: Work
    run: RunRow
    workflow: Workflow
    step: Step
    open: OpenStep
    scope: Scope
    args: Mapping[str, Any]
    # The id of the task that holds the step's wait, which other tasks send signals to.
    task_id: str
    # That task, if the step has waited and is now being resumed.
    wait: TaskRow | None
