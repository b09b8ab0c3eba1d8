"""Stores the program's machine in a database that has workflows, though no server has run on it.

That is rare: a server's first start failed after it had applied its project. The workflows must be
proved against the new machine, which takes most of the engine, so only `rules.py` imports this
module, and only in that case.
"""

from dataclasses import replace

from interlock.core.machine import Machine
from interlock.engine.actions.registry import BUILT_IN
from interlock.engine.commands.machine_impact import impact_of
from interlock.engine.entities.machine_versions import Impact
from interlock.engine.kernel.work import Work
from interlock.engine.runs.action import Actions


async def impact_with_workflows(work: Work, machine: Machine) -> Impact:
    # A `Work` with no `deferred` makes its proofs inside the transaction.
    work = Work(work.tx, replace(work.node, actions=Actions(BUILT_IN)))
    return await impact_of(work, await work.node.catalog.loadable_machines(work.tx), [machine])
