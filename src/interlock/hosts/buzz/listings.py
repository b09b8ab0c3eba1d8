"""Channels, member lists and profiles as the host publishes them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass

import msgspec

from interlock.core.authority import CHANNEL_ROLES, is_key
from interlock.definition.jsontext import repair_text
from interlock.definition.text import cut
from interlock.hosts.buzz.client import Filter, RelayClient
from interlock.nostr.event import Event, tag_value
from interlock.nostr.kinds import Kind
from interlock.nostr.tags import is_uuid
from interlock.store.channels import DM

_NAME_LENGTH = 100
_VALUES_IN_A_FILTER = 100


@dataclass(frozen=True, slots=True)
class Description:
    id: str
    name: str
    topic: str
    private: bool
    archived: bool
    is_direct: bool


@dataclass(frozen=True, slots=True)
class Roster:
    listed_at: int
    # By key. A guest or a bot is a plain member here.
    roles: dict[str, str]


async def read_rosters(client: RelayClient, relay_key: str, were_in: set[str]) -> dict[str, Roster]:
    """Of the channels that the client's key is in."""
    wanted = {"kinds": [Kind.CHANNEL_MEMBERS]}
    lists = _latest(await client.query({**wanted, "#p": [client.keys.public]}), relay_key)
    # Just after Buzz reissues a list, a search by member misses it. One by channel does not.
    lists |= _latest(await in_parts(client, wanted, "#d", were_in - lists.keys()), relay_key)
    rosters = {channel: _roster(event) for channel, event in lists.items()}
    return {key: roster for key, roster in rosters.items() if client.keys.public in roster.roles}


async def read_descriptions(
    client: RelayClient, relay_key: str, ids: Collection[str] | None = None
) -> dict[str, Description]:
    """Of these channels, or of all that the client can see."""
    wanted = {"kinds": [Kind.CHANNEL]}
    events = await (client.query(wanted) if ids is None else in_parts(client, wanted, "#d", ids))
    return {key: description(key, event) for key, event in _latest(events, relay_key).items()}


async def read_names(client: RelayClient, keys: Collection[str]) -> dict[str, str]:
    """What each of these calls themselves, or nothing."""
    profiles = await in_parts(client, {"kinds": [Kind.PROFILE]}, "authors", keys)
    names = {event.pubkey: profile_name(event) for event in profiles}
    return {key: names.get(key, "") for key in keys}


async def in_parts(
    client: RelayClient, wanted: Filter, field: str, values: Collection[str]
) -> list[Event]:
    listed, found = sorted(values), []
    for start in range(0, len(listed), _VALUES_IN_A_FILTER):
        found += await client.query({**wanted, field: listed[start : start + _VALUES_IN_A_FILTER]})
    return found


def _latest(oldest_first: Iterable[Event], relay_key: str) -> dict[str, Event]:
    """Anyone can sign a list; only the relay's own counts."""
    trusted = (event for event in oldest_first if event.pubkey == relay_key)
    by_channel = {tag_value(event.tags, "d") or "": event for event in trusted}
    return {channel: event for channel, event in by_channel.items() if is_uuid(channel)}


def _roster(event: Event) -> Roster:
    listed = (tag for tag in event.tags if len(tag) > 1 and tag[0] == "p" and is_key(tag[1]))
    roles = {tag[1]: tag[3] if tag[3:] and tag[3] in CHANNEL_ROLES else "member" for tag in listed}
    return Roster(event.created_at, roles)


def description(channel: str, event: Event) -> Description:
    tags = event.tags
    return Description(
        channel,
        _one_line(tag_value(tags, "name") or "") or channel,
        repair_text(tag_value(tags, "topic") or ""),
        private=any(tag[:1] == ["private"] for tag in tags),
        archived=tag_value(tags, "archived") == "true",
        is_direct=tag_value(tags, "t") == DM,
    )


def profile_name(event: Event) -> str:
    try:
        fields = msgspec.json.decode(event.content, type=dict[str, object])
    except (msgspec.DecodeError, ValueError, RecursionError):
        return ""
    names = (fields.get(key) for key in ("display_name", "name"))
    return next((_one_line(name) for name in names if isinstance(name, str) and name.strip()), "")


def _one_line(text: str) -> str:
    return cut(" ".join(repair_text(text).split()), _NAME_LENGTH)
