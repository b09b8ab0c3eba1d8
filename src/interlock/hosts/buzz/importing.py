"""Copies a relay's workflow definitions to files, and writes its channel into each file."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode

from interlock.actions.registry import Actions
from interlock.core.authority import channel_key
from interlock.definition.load import parse_definition
from interlock.errors import Unavailable
from interlock.hosts.buzz.adapter import BuzzAdapter
from interlock.hosts.buzz.client import RelayClient
from interlock.nostr.event import Event, tag_value, tag_values
from interlock.nostr.keys import Keys
from interlock.nostr.kinds import Kind
from interlock.nostr.tags import is_uuid

_HEADER = "# Imported from the Buzz workflow "
_IMPORTED = re.compile(rf"^{_HEADER}([0-9a-f-]{{36}})".encode(), re.MULTILINE)
_SLUG_LENGTH = 50


class Definition(Struct, frozen=True):
    id: str
    owner: str
    channel_id: str
    channel_name: str
    # The value for the file's `channel`: the name, or the id if another channel has the same name.
    channel: str
    source: str

    @property
    def text(self) -> str:
        return f"{_HEADER}{self.id}.\n{_with_channel(self.source, self.channel)}"


class Saved(Struct, frozen=True):
    definition: Definition
    file: Path
    # `kept` is a file from an earlier import that now differs from the relay's definition.
    action: Literal["written", "unchanged", "kept"]

    def to_json(self) -> dict[str, Any]:
        about = self.definition
        place = {"file": str(self.file), "action": self.action, "channel": about.channel_id}
        return {"id": about.id, "owner": about.owner, **place}


async def fetch_definitions(url: str, keys: Keys) -> list[Definition]:
    """Read the definitions that this key can see, oldest first, without the deleted ones."""
    buzz = BuzzAdapter(url, keys)
    try:
        relay_key = await buzz.identify()
        channels = {each.id: each for each in await buzz.channels()}
        events = await _read_definitions(buzz.client)
    except Unavailable as error:
        raise Unavailable(buzz.explain(error), code=error.code) from None
    finally:
        await buzz.close()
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
    """A file from an earlier import is found by its header, even if renamed. Raises OSError."""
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


async def _read_definitions(client: RelayClient) -> list[Event]:
    """Buzz still lists a deleted definition, so the deletions are read too."""
    events = await client.query({"kinds": [Kind.WORKFLOW]})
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
    written = (tag_value(event.tags, "d") or "").lower()
    return written if is_uuid(written) else None


def _imported_before(folder: Path) -> dict[str, Path]:
    files = (file for file in sorted(folder.rglob("*.y*ml")) if file.is_file())
    return {found[1].decode(): f for f in files if (found := _IMPORTED.search(f.read_bytes()))}


def _file_names(definition: Definition) -> Iterator[str]:
    parsed = parse_definition(definition.source, "import", actions=Actions().catalog)
    name = getattr(parsed.partial, "name", "")
    # A name with two parts is never one that Windows reserves for a device.
    stem = f"{_slug(definition.channel_name) or 'channel'}-{_slug(name) or 'workflow'}"
    yield f"{stem}.yaml"
    yield from (f"{stem}-{number}.yaml" for number in count(2))


def _slug(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall("[a-z0-9]+", plain))[:_SLUG_LENGTH].strip("-")


def _with_channel(source: str, channel: str) -> str:
    """Set the `channel` key, and leave the rest of the text as it was written."""
    is_plain = re.fullmatch(r"(?!(true|false|null)$)[a-z][a-z0-9_-]*", channel)
    value = channel if is_plain else json.dumps(channel, ensure_ascii=False)
    top = _compose(source)
    if top is None:
        return f"channel: {value}\n{source}"
    for key, old in top.value:
        # Buzz ignored this key. Under another name it is ignored here too, and its value is kept.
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
    """Parse a document's top-level map without expanding aliases. Return None if it has none."""
    try:
        top = YAML(typ="safe", pure=True).compose(source)
    except (YAMLError, RecursionError, ValueError):
        return None
    return top if isinstance(top, MappingNode) and top.value else None
