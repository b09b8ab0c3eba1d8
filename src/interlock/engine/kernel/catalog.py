"""A cache of compiled workflows and machines. It caches nothing about authority.

An entry's key is the digest of its text, or a channel's random revision. Both are read in the
caller's transaction, so no entry can be stale, whichever node made a change or rolled it back.
"""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from msgspec import Struct

from interlock.core.machine import Machine
from interlock.core.matching import required_substring_of
from interlock.definition.diagnostics import DefinitionError, Parsed
from interlock.definition.fields import ActionCatalog
from interlock.definition.workflow import Workflow
from interlock.engine.kernel.cache import Cache
from interlock.engine.kernel.digests import digest_of
from interlock.engine.kernel.stored_text import (
    STORED_LIMITS,
    Compiled,
    NoLongerLoads,
    compile_stored,
    parse_workflow,
)
from interlock.errors import NotFound, Refusal
from interlock.limits import Limits
from interlock.store.channels import ChannelRow
from interlock.store.machines import MACHINE_VERSIONS, MACHINES, MachineRow, all_machines
from interlock.store.runs import RunRow
from interlock.store.transaction import Transaction
from interlock.store.workflows import VERSIONS, WorkflowRow, workflows_in

T = TypeVar("T")

# Longer texts are parsed in a thread, so that the server goes on answering.
_INLINE_CHARACTERS = 4096


class Candidate(Struct, frozen=True):
    """A stored workflow that an event may start."""

    row: WorkflowRow
    # The error, if its stored text no longer loads: a plug-in that it uses may be gone.
    definition: Workflow | Refusal
    # The prefilter: a chat event that lacks this text cannot match the trigger.
    required_substring: str = ""


class Draft(Struct, frozen=True):
    """A text that someone wants to save, parsed before any transaction has begun."""

    source: str
    file: str
    parsed: Parsed[Workflow]


class StoredMachine(Struct, frozen=True):
    rules: Machine
    version: int

    @property
    def name(self) -> str:
        return self.rules.name


class Catalog:
    def __init__(self, limits: Limits, actions: ActionCatalog) -> None:
        self._limits = limits
        self._actions = actions
        self._workflows: Cache[tuple[str, str], Compiled] = Cache(4096)
        # New definitions stay here until their job commits, so that dry runs evict nothing.
        self._unsaved: Cache[tuple[str, str], Compiled] = Cache(1024)
        self._machines: Cache[tuple[str, str], Machine] = Cache(1024)
        self._channels: Cache[tuple[str, str], tuple[str, dict[str, list[Candidate]]]] = Cache(1024)

    async def draft(self, source: str, file: str = "workflow.yaml") -> Draft:
        parse = partial(parse_workflow, file=file, limits=self._limits, actions=self._actions)
        return Draft(source, file, await _parsed(parse, source))

    def remember(self, tx: Transaction, digest: str, definition: Workflow) -> None:
        key, compiled = (tx.community, digest), Compiled(definition)
        self._unsaved.put(key, compiled)
        tx.after_commit.append(partial(self._workflows.put, key, compiled))
        tx.after_commit.append(partial(self._unsaved.take, key))

    async def definition(self, tx: Transaction, of: WorkflowRow | RunRow) -> Workflow:
        """A workflow's present definition, or the one that a run started with.

        Raises NoLongerLoads, but not for a run if only a plug-in or a time zone is missing.
        """
        known = self._known(tx, of.digest)
        if isinstance(of, WorkflowRow):
            return (known or await self._compiled(tx, of.id, of.version)).for_new_runs()
        return (known or await self._compiled(tx, of.workflow, of.version)).for_started_runs()

    async def version(self, tx: Transaction, workflow: str, version: int) -> Workflow:
        """Return the definition that the runs of this version use. Raises NoLongerLoads."""
        return (await self._compiled(tx, workflow, version)).for_started_runs()

    async def candidate(self, tx: Transaction, row: WorkflowRow) -> Candidate:
        try:
            definition = await self.definition(tx, row)
        except NoLongerLoads as error:
            return Candidate(row, error)
        # A disabled workflow has no prefilter, so that each event is declined as disabled.
        required_substring = (
            required_substring_of(definition.trigger.filter_on_event) if row.enabled else ""
        )
        return Candidate(row, definition, required_substring)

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
        """Return every machine or raise NoLongerLoads, for a check that must overlook none."""
        return {row.name: await self._rules(tx, row) for row in await all_machines(tx)}

    async def loadable_machines(self, tx: Transaction) -> dict[str, Machine]:
        """Leaves out the machines that no longer load, so that they can still be replaced."""
        loadable = {}
        for row in await all_machines(tx):
            with suppress(NoLongerLoads):
                loadable[row.name] = await self._rules(tx, row)
        return loadable

    async def machines_with_effects(self, tx: Transaction) -> list[Machine]:
        """Raises NoLongerLoads rather than leave out a machine that may have an effect."""
        found = [
            await self._rules(tx, row) for row in await all_machines(tx) if row.may_have_effects
        ]
        return [machine for machine in found if any(edge.effect for edge in machine.edges)]

    async def machine_version(self, tx: Transaction, name: str, version: int) -> Machine | None:
        stored = await MACHINE_VERSIONS.get(tx, name, version)
        if stored is None:
            return None
        key = (tx.community, digest_of(stored.source))
        if known := self._machines.get(key):
            return known
        try:
            rules = Machine.parse(stored.source, f"{name}.yaml", limits=STORED_LIMITS, stored=True)
        except DefinitionError as error:
            raise NoLongerLoads(f'the machine "{name}"', error) from None
        return self._machines.put(key, rules)

    async def _rules(self, tx: Transaction, row: MachineRow) -> Machine:
        rules = self._machines.get((tx.community, row.digest))
        rules = rules or await self.machine_version(tx, row.name, row.version)
        assert rules is not None
        return rules

    def _known(self, tx: Transaction, digest: str) -> Compiled | None:
        key = (tx.community, digest)
        return self._workflows.get(key) or self._unsaved.get(key)

    async def _compiled(self, tx: Transaction, workflow: str, version: int) -> Compiled:
        stored = await VERSIONS.require(tx, workflow, version)
        if known := self._known(tx, stored.digest):
            return known
        compile_text = partial(compile_stored, actions=self._actions)
        compiled = await _parsed(compile_text, stored.source)
        return self._workflows.put((tx.community, stored.digest), compiled)


async def _parsed(parse: Callable[[str], T], source: str) -> T:
    if len(source) < _INLINE_CHARACTERS:
        return parse(source)
    return await asyncio.to_thread(parse, source)
