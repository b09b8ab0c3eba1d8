"""Resolves a name or a part of an id that a person typed to an id. Ambiguity is an error."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from interlock.cli.client.api import Api, Item
from interlock.errors import Invalid, NotFound
from interlock.formats.suggest import did_you_mean
from interlock.formats.text import name_key

_WHOLE_ID = re.compile(r"[0-9a-f]{64}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
# The end of an id is its random part, and this much of it is as good as unique.
_SHORT_ID = 12
_SHORTEST_PART = 4
_LISTED = 5


def short(identifier: str) -> str:
    return identifier[-_SHORT_ID:]


def names_by_id(api: Api, path: str) -> Callable[[str | None], str | None]:
    """A function from an id to its name, or to the short id if the caller cannot see it."""
    names = {item["id"]: item["name"] for item in api.items(path)}
    return lambda identifier: identifier and names.get(identifier, short(identifier))


def channel_id(api: Api, typed: str) -> str:
    if _WHOLE_ID.fullmatch(typed):
        return typed
    channels = api.items("channels")
    found = _named(channels, typed.removeprefix("#"))
    in_use = [each for each in found if not each["archived"]]
    return only("channel", typed, in_use or found, channels)


def member_id(api: Api, typed: str) -> str:
    if _WHOLE_ID.fullmatch(typed):
        return typed
    members = api.items("members")
    return only("member", typed, _named(members, typed.removeprefix("@")), members)


def workflow_id(api: Api, typed: str) -> str:
    if _WHOLE_ID.fullmatch(typed):
        return typed
    workflows = api.items("workflows")
    found = _named(workflows, typed)
    channel, slash, name = typed.partition("/")
    if slash and not found:
        place = channel_id(api, channel)
        found = _named([each for each in workflows if each["channel"] == place], name)
    return only("workflow", typed, found, workflows)


def id_from_part(api: Api, noun: str, path: str, typed: str, **query: Any) -> str:
    """The id in a list that starts or ends with `typed`. The newest are searched first."""
    part = typed.strip().lower()
    if _WHOLE_ID.fullmatch(part):
        return part
    if len(part) < _SHORTEST_PART:
        message = f"give at least {_SHORTEST_PART} characters of the {noun}'s id"
        raise Invalid(message, code="ambiguous_name")
    found: list[Item] = []
    for page in api.pages(path, order="desc", **query):
        found += _with_id_part(page, part)
        is_certain = len(part) >= _SHORT_ID and any(each["id"].endswith(part) for each in found)
        if is_certain or len(found) > 1:
            break
    return only(noun, typed, found)


def called(items: Sequence[Item], name: str) -> list[Item]:
    """The items with exactly this name, or else with it in another letter case."""
    alike = [item for item in items if name_key(item["name"]) == name_key(name)]
    return [item for item in alike if item["name"] == name] or alike


def _named(items: Sequence[Item], typed: str) -> list[Item]:
    # A shorter part of an id could be a mistyped name, such as "add" or "face".
    may_be_id = len(typed) >= 2 * _SHORTEST_PART
    return called(items, typed) or (_with_id_part(items, typed) if may_be_id else [])


def _with_id_part(items: Iterable[Item], part: str) -> list[Item]:
    return [item for item in items if item["id"].startswith(part) or item["id"].endswith(part)]


def only(noun: str, typed: str, found: Sequence[Item], known: Sequence[Item] = ()) -> str:
    if len(found) > 1:
        ids = ", ".join(item["id"] for item in found[:_LISTED])
        message = f'"{typed}" fits more than one {noun}; give the id: {ids}'
        raise Invalid(message, code="ambiguous_name")
    if not found:
        near = did_you_mean(typed, [item["name"] for item in known])
        hint = f'; did you mean "{near}"?' if near else ""
        raise NotFound(f'there is no {noun} "{typed}"{hint}')
    return str(found[0]["id"])
