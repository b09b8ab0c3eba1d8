"""Reads the channels, rosters and profiles that a Buzz relay publishes."""

from collections.abc import Collection, Iterable, Set

import msgspec

from interlock.core.authority import CHANNEL_ROLES, is_key
from interlock.hosts.adapter import Channel, Profile, Roster
from interlock.hosts.buzz.client import RelayClient
from interlock.nostr.event import Event, tag_value
from interlock.nostr.kinds import Kind
from interlock.nostr.tags import is_uuid


async def read_rosters(client: RelayClient, expected: Set[str]) -> dict[str, Roster]:
    """Read the rosters of the channels that the client's key is in."""
    wanted = {"kinds": [Kind.CHANNEL_MEMBERS]}
    lists = _latest(client, await client.query({**wanted, "#p": [client.keys.public]}))
    # Just after Buzz reissues a roster, a search by member misses it, but one by channel does not.
    lists |= _latest(client, await client.query_each(wanted, "#d", expected - lists.keys()))
    rosters = {channel: roster_of(event) for channel, event in lists.items()}
    return {key: roster for key, roster in rosters.items() if client.keys.public in roster.roles}


async def read_channels(client: RelayClient, ids: Collection[str] | None = None) -> list[Channel]:
    wanted = {"kinds": [Kind.CHANNEL]}
    events = await (client.query(wanted) if ids is None else client.query_each(wanted, "#d", ids))
    return [channel_of(event) for event in _latest(client, events).values()]


async def read_profiles(client: RelayClient, keys: Collection[str]) -> list[Profile]:
    events = await client.query_each({"kinds": [Kind.PROFILE]}, "authors", keys)
    found = {event.pubkey: profile_of(event) for event in events}
    return [found.get(key) or Profile(key, "") for key in keys]


def roster_of(event: Event) -> Roster:
    listed = (tag for tag in event.tags if len(tag) > 1 and tag[0] == "p" and is_key(tag[1]))
    roles = {tag[1]: tag[3] if tag[3:] and tag[3] in CHANNEL_ROLES else "member" for tag in listed}
    return Roster(event.created_at, roles)


def channel_of(event: Event) -> Channel:
    return Channel(
        id=tag_value(event.tags, "d") or "",
        name=tag_value(event.tags, "name") or "",
        topic=tag_value(event.tags, "topic") or "",
        private=any(tag[:1] == ["private"] for tag in event.tags),
        archived=tag_value(event.tags, "archived") == "true",
        is_direct=tag_value(event.tags, "t") == "dm",
    )


def profile_of(event: Event) -> Profile:
    try:
        fields = msgspec.json.decode(event.content, type=dict[str, object])
    except (msgspec.DecodeError, ValueError, RecursionError):
        fields = {}
    names = (fields.get(key) for key in ("display_name", "name"))
    return Profile(event.pubkey, next((n for n in names if isinstance(n, str) and n.strip()), ""))


def _latest(client: RelayClient, oldest_first: Iterable[Event]) -> dict[str, Event]:
    """The latest event for each channel. Anyone can sign one, but only the relay's own counts."""
    trusted = (event for event in oldest_first if event.pubkey == client.relay_key)
    by_channel = {tag_value(event.tags, "d") or "": event for event in trusted}
    return {channel: event for channel, event in by_channel.items() if is_uuid(channel)}
