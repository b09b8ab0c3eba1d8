"""Decides which machine applies: the program's file, or on a server's database the stored one."""

from interlock.core.machine import Machine
from interlock.engine.entities import machine_versions
from interlock.engine.kernel.catalog import StoredMachine
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.work import Work
from interlock.errors import Conflict, Invalid, NotFound
from interlock.store.communities import SERVED, get_setting
from interlock.store.machines import MACHINES
from interlock.store.workflows import WORKFLOWS


class Rules:
    def __init__(self, machine: Machine) -> None:
        if not machine.source:
            raise Invalid("make the machine with Machine.load or Machine.parse, so it has a text")
        self._machine = machine
        # The latest stored machine that was found equal to the file, so it is not compared again.
        self._known_same = machine

    async def adopt(self, work: Work) -> None:
        """Store the file as a new version if it has changed, unless this is a server's database."""
        machine = self._machine
        if await get_setting(work.tx, SERVED):
            await self.current(work)
            return
        stored = await MACHINES.get(work.tx, machine.name)
        if stored and stored.digest == digest_of(machine.source):
            return
        machine.check_new()
        if await WORKFLOWS.find_any(work.tx):
            # This is rare: a server's first start failed after it had applied its project. To prove
            # its workflows against the new machine takes most of the engine.
            from interlock.engine.commands.machine_impact import impact_of

            # A `Work` with no `deferred` makes its proofs inside the transaction.
            proving = Work(work.tx, work.node)
            before = await work.node.catalog.loadable_machines(work.tx)
            impact = await impact_of(proving, before, [machine])
        else:
            impact = await machine_versions.impact_on_entities(work, [machine])
        if impact:
            raise Conflict(
                f"{machine.definition.file} has changed in a way that would strand"
                f" {impact.describe()}; keep those states until their entities have left them",
                code="breaking_change",
                **impact.to_json(),
            )
        await machine_versions.store(work, None, machine)

    async def current(self, work: Work) -> StoredMachine:
        """Return the latest stored version. On a server's database, raises if the file differs."""
        name, file = self._machine.name, self._machine.definition.file
        if await MACHINES.get(work.tx, name) is None:
            raise NotFound(
                f'this is a server\'s database, and it has no machine "{name}"; ask a keeper to'
                f" store {file}",
                code="unknown_machine",
            )
        stored = await work.node.catalog.machine(work.tx, name)
        if stored.rules is self._known_same or stored.rules.same_rules(self._machine):
            self._known_same = stored.rules
        elif await get_setting(work.tx, SERVED):
            raise Conflict(
                f'{file} differs from version {stored.version} of the machine "{name}", which the'
                " server's keepers stored; use their file, or ask a keeper to change it",
                code="machine_differs",
            )
        return stored
