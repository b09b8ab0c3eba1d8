"""Copies a relay's workflow definitions to files, each naming its channel."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Literal

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode

from interlock.definition.load import parse_definition
from interlock.engine.authority.naming import channel_key
from interlock.errors import Invalid, Unavailable
from interlock.hosts.buzz import listings
from interlock.hosts.buzz.client import RelayClient
from interlock.nostr.event import Event, tag_value, tag_values
from interlock.nostr.keys import Keys
from interlock.nostr.kinds import Kind
from interlock.nostr.tags import as_uuid

_HEADER = "# Imported from the Buzz workflow "
_IMPORTED = re.compile(rf"^{_HEADER}([0-9a-f-]{{36}})".encode(), re.MULTILINE)
_SLUG_LENGTH = 50


@dataclass(frozen=True, slots=True)
class Definition:
    id: str
    owner: str
    channel_id: str
    channel_name: str
    # How a file names the channel: by name, unless another channel has that name too.
    channel: str
    source: str

    @property
    def text(self) -> str:
        return f"{_HEADER}{self.id}.\n{_with_channel(self.source, self.channel)}"


@dataclass(frozen=True, slots=True)
class Saved:
    definition: Definition
    file: Path
    # `kept` is a file from an earlier import that now differs from the relay's definition.
    action: Literal["written", "unchanged", "kept"]

    def to_json(self) -> dict[str, Any]:
        about = self.definition
        place = {"file": str(self.file), "action": self.action, "channel": about.channel_id}
        return {"id": about.id, "owner": about.owner, **place}


async def fetch_definitions(url: str, keys: Keys) -> list[Definition]:
    """Those that this key can read and that have not been deleted, oldest first."""
    client = RelayClient(url, keys)
    try:
        relay_key = await client.identify()
        channels = {each.id: each for each in await listings.read_channels(client)}
        events = await _undeleted(client, await client.query({"kinds": [Kind.WORKFLOW]}))
    except Unavailable as error:
        raise Unavailable(client.explain(error), code=error.code) from None
    finally:
        await client.close()
    uses = Counter(channel_key(each.name) for each in channels.values() if not each.is_direct)
    found = {}
    for event in events:
        channel = channels.get((tag_value(event.tags, "h") or "").lower())
        if channel is not None and (workflow := _workflow_id(event)):
            actor = tag_value(event.tags, "actor") if event.pubkey == relay_key else None
            reference = channel.name if uses[channel_key(channel.name)] == 1 else channel.id
            place = (channel.id, channel.name, reference)
            source = event.content.removeprefix("\ufeff")
            found[workflow] = Definition(workflow, actor or event.pubkey, *place, source)
    return list(found.values())


def save_definitions(definitions: Iterable[Definition], folder: Path) -> list[Saved]:
    """One that was imported before is found by its header, under whatever name. Raises OSError."""
    earlier, saved = _imported_before(folder), []
    for definition in definitions:
        content = definition.text.encode()
        if file := earlier.get(definition.id):
            is_same = file.read_bytes() == content
            saved.append(Saved(definition, file, "unchanged" if is_same else "kept"))
            continue
        folder.mkdir(parents=True, exist_ok=True)
        for name in _file_names(definition):
            with suppress(FileExistsError), (folder / name).open("xb") as new:
                new.write(content)
                saved.append(Saved(definition, folder / name, "written"))
                break
    return saved


async def _undeleted(client: RelayClient, events: Sequence[Event]) -> list[Event]:
    """Buzz goes on listing a deleted definition, beside the event that deleted it."""
    deleted_at: dict[tuple[str, str], int] = {}
    authors = {event.pubkey for event in events}
    for deletion in await client.query_each({"kinds": [Kind.DELETION]}, "authors", authors):
        for address in tag_values(deletion.tags, "a"):
            deleted_at[deletion.pubkey, address.lower()] = deletion.created_at

    def is_deleted(event: Event) -> bool:
        address = f"{event.kind}:{event.pubkey}:{_workflow_id(event)}"
        return deleted_at.get((event.pubkey, address), -1) >= event.created_at

    return [event for event in events if not is_deleted(event)]


def _workflow_id(event: Event) -> str | None:
    try:
        return as_uuid(tag_value(event.tags, "d") or "", "a workflow's id")
    except Invalid:
        return None


def _imported_before(folder: Path) -> dict[str, Path]:
    files = (file for file in sorted(folder.rglob("*.y*ml")) if file.is_file())
    return {found[1].decode(): f for f in files if (found := _IMPORTED.search(f.read_bytes()))}


def _file_names(definition: Definition) -> Iterator[str]:
    name = getattr(parse_definition(definition.source, "import").partial, "name", "")
    # With two parts, it is never a name that Windows keeps for a device.
    stem = f"{_slug(definition.channel_name) or 'channel'}-{_slug(name) or 'workflow'}"
    yield f"{stem}.yaml"
    yield from (f"{stem}-{number}.yaml" for number in count(2))


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", plain))[:_SLUG_LENGTH].strip("-")


def _with_channel(source: str, channel: str) -> str:
    """The text as it was written, with one key set."""
    is_plain = re.fullmatch(r"(?!(true|false|null)$)[a-z][a-z0-9_-]*", channel)
    value = channel if is_plain else json.dumps(channel, ensure_ascii=False)
    top = _compose(source)
    if top is None:
        return f"channel: {value}\n{source}"
    for key, old in top.value:
        # Buzz ignored this key. Renamed, it is ignored here too, and nothing written is lost.
        if key.value == "channel":
            start, end = key.start_mark.index, key.end_mark.index
            if old.value == channel:
                return source
            source = f"{source[:start]}channel_ignored_by_buzz{source[end:]}"
            break
    first = top.value[0][0].start_mark
    entry = f'"channel": {value}, ' if top.flow_style else f"channel: {value}\n{' ' * first.column}"
    return source[: first.index] + entry + source[first.index :]


def _compose(source: str) -> MappingNode | None:
    """A document's top map with its aliases unexpanded, or None if it has none."""
    try:
        top = YAML(typ="safe", pure=True).compose(source)
    except (YAMLError, RecursionError, ValueError):
        return None
    return top if isinstance(top, MappingNode) and top.value else None
