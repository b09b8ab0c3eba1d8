"""Applies a machine's file."""

from collections.abc import Mapping

from interlock.core.machine import Machine
from interlock.engine.authority import access
from interlock.engine.commands.apply.changes import CHANGED_SINCE, Applying, Change, diff
from interlock.engine.commands.apply.matching import normalized, record_of
from interlock.engine.commands.machines import store_machine
from interlock.engine.kernel.digests import digest_of
from interlock.errors import Conflict
from interlock.store.communities import get_setting, put_setting


async def put_machine(applying: Applying, machine: Machine, before: Mapping[str, Machine]) -> bool:
    """Returns whether a new version was stored."""
    work, source, actor = applying.work, applying.source, applying.source.member
    name, file, stored = machine.name, machine.definition.file, before.get(machine.name)
    applying.files[file] = record_of(machine.source)
    has_same_text = stored is not None and normalized(stored.source) == normalized(machine.source)
    is_unedited = applying.only_changes and source.last_files.get(file) == applying.files[file]
    if is_unedited and stored and not has_same_text:
        applying.report(Change("machine", name, "unchanged", file, note=CHANGED_SINCE))
        return False
    # This setting holds the digest of the stored machine as the project's last apply left it.
    key = "applied:" + digest_of(f"{work.tx.community}/{actor.id}/{source.project}/{name}")
    last_seen = await get_setting(work.tx, key)
    # A member who is not a keeper may apply a project whose machines have the stored rules.
    if stored and (has_same_text or (stored.same_rules(machine) and not actor.is_keeper)):
        current = stored
        applying.report(Change("machine", name, "unchanged", file))
    else:
        current = machine
        access.require_keeper(actor, f"change a machine, and {file} differs from the stored one")
        is_stale = stored is not None and last_seen not in (None, digest_of(stored.source))
        if stored and is_stale and not (applying.force or stored.same_rules(machine)):
            raise Conflict(
                f'a keeper has changed the machine "{name}" since {file} was last applied, and'
                " this would undo that. Bring the file up to date (`interlock machines show"
                f" {name} --source`), or use `interlock apply --force`",
                code="machine_changed",
            )
        await store_machine(work, actor.id, machine, forced=applying.force)
        lines = diff(stored.source, machine.source, file) if stored else ""
        applying.report(
            Change("machine", name, "updated" if stored else "created", file, diff=lines)
        )
    if digest_of(current.source) != last_seen:
        await put_setting(work.tx, key, digest_of(current.source))
    return current is not stored
