"""Compiled definitions, cached. It says what might run, and never who may run it.

Entries are found by the digest of their text, or by a channel's random revision, both read in
the caller's transaction. So none can be stale, whichever node made the change or undid it.
"""

import asyncio
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

from interlock.core.machine import Machine
from interlock.core.matching import needle_of
from interlock.definition.diagnostics import DefinitionError
from interlock.definition.fields import ActionSpec
from interlock.definition.load import Parsed, parse_workflow
from interlock.definition.workflow import Workflow
from interlock.engine.cache import Cache
from interlock.engine.work import digest_of
from interlock.errors import InterlockError, NotFound
from interlock.limits import Limits
from interlock.store.channels import ChannelRow
from interlock.store.machines import MACHINE_VERSIONS, MACHINES, MachineRow, all_machines
from interlock.store.runs import RunRow
from interlock.store.transaction import Transaction
from interlock.store.workflows import VERSIONS, WorkflowRow, workflows_in

# Longer texts are parsed in a thread, so that the server goes on answering.
_INLINE_CHARACTERS = 4096


@dataclass(frozen=True, slots=True)
class Candidate:
    row: WorkflowRow
    # The error, if its stored text no longer loads: a plug-in that it uses may be gone.
    definition: Workflow | InterlockError
    # Text without which a chat event is not for it.
    needle: str = ""


@dataclass(frozen=True, slots=True)
class Draft:
    """A text that someone wants to save, parsed before any transaction has begun."""

    source: str
    file: str
    parsed: Parsed[Workflow]


@dataclass(frozen=True, slots=True)
class StoredMachine:
    rules: Machine
    version: int

    @property
    def name(self) -> str:
        return self.rules.name


class Catalog:
    def __init__(self, limits: Limits, find_action: Callable[[str], ActionSpec | None]) -> None:
        self._limits = limits
        # A limit that is lowered later must not stop what has been saved already.
        self._stored_limits = replace(
            limits,
            definition_bytes=sys.maxsize,
            definition_steps=sys.maxsize,
            definition_nodes=sys.maxsize,
            wait_seconds=sys.maxsize,
            min_interval_seconds=1,
        )
        self._find_action = find_action
        self._workflows: Cache[tuple[str, str], Workflow] = Cache(4096)
        self._machines: Cache[tuple[str, str], Machine] = Cache(1024)
        self._channels: Cache[tuple[str, str], tuple[str, dict[str, list[Candidate]]]] = Cache(1024)

    async def draft(self, source: str, file: str = "workflow.yaml") -> Draft:
        return Draft(source, file, await self._parse(source, file, self._limits))

    def remember(self, tx: Transaction, digest: str, definition: Workflow) -> None:
        self._workflows.put((tx.community, digest), definition)

    async def definition(self, tx: Transaction, of: WorkflowRow | RunRow) -> Workflow:
        """A workflow's present definition, or the one that a run started with."""
        if known := self._workflows.get((tx.community, of.digest)):
            return known
        workflow = of.id if isinstance(of, WorkflowRow) else of.workflow
        return await self.version(tx, workflow, of.version)

    async def version(self, tx: Transaction, workflow: str, version: int) -> Workflow:
        stored = await VERSIONS.require(tx, workflow, version)
        key = (tx.community, stored.digest)
        if known := self._workflows.get(key):
            return known
        parsed = await self._parse(stored.source, "workflow.yaml", self._stored_limits)
        return self._workflows.put(key, parsed.unwrap())

    async def candidate(self, tx: Transaction, row: WorkflowRow) -> Candidate:
        try:
            definition = await self.definition(tx, row)
        except DefinitionError as error:
            return Candidate(row, error)
        # One that is off must say so, whatever its filter.
        needle = needle_of(definition.trigger.filter_on_event) if row.enabled else ""
        return Candidate(row, definition, needle)

    async def candidates(self, tx: Transaction, channel: ChannelRow, on: str) -> list[Candidate]:
        key = (tx.community, channel.id)
        cached = self._channels.get(key)
        if cached is None or cached[0] != channel.revision:
            by_trigger: dict[str, list[Candidate]] = {}
            for row in await workflows_in(tx, channel.id):
                by_trigger.setdefault(row.trigger_on, []).append(await self.candidate(tx, row))
            cached = self._channels.put(key, (channel.revision, by_trigger))
        return cached[1].get(on, [])

    async def machine(self, tx: Transaction, name: str) -> StoredMachine:
        row = await MACHINES.get(tx, name)
        if row is None:
            raise NotFound(f'there is no machine "{name}"', code="unknown_machine")
        return StoredMachine(await self._rules(tx, row), row.version)

    async def machines(self, tx: Transaction) -> dict[str, Machine]:
        return {row.name: await self._rules(tx, row) for row in await all_machines(tx)}

    async def machine_version(self, tx: Transaction, name: str, version: int) -> Machine | None:
        stored = await MACHINE_VERSIONS.get(tx, name, version)
        if stored is None:
            return None
        key = (tx.community, digest_of(stored.source))
        if known := self._machines.get(key):
            return known
        machine = Machine.parse(stored.source, f"{name}.yaml", limits=self._stored_limits)
        return self._machines.put(key, machine)

    async def _rules(self, tx: Transaction, row: MachineRow) -> Machine:
        rules = self._machines.get((tx.community, row.digest))
        rules = rules or await self.machine_version(tx, row.name, row.version)
        assert rules is not None
        return rules

    async def _parse(self, source: str, file: str, limits: Limits) -> Parsed[Workflow]:
        def parse() -> Parsed[Workflow]:
            return parse_workflow(source, file, limits=limits, find_action=self._find_action)

        return parse() if len(source) < _INLINE_CHARACTERS else await asyncio.to_thread(parse)
