"""Which unknown keys may be ignored.

Buzz ignores them all, and its files carry notes such as `owner` and `tags`. But a key that was
meant to restrict or change what a workflow does must not be dropped.
"""

import re
from collections.abc import Collection, Iterator

from interlock.definition.actions import BUILT_IN_ACTIONS
from interlock.definition.document import List, Map, Node, Scalar
from interlock.definition.document.nodes import Entry
from interlock.definition.suggest import as_read, slip_of
from interlock.definition.triggers import TRIGGERS

# Real keys that restrict something, with where each belongs.
HOMES = {
    **dict.fromkeys(("filter", "verify", "dedupe"), 'under "trigger"'),
    **dict.fromkeys(("if", "for_each", "retry", "timeout_secs"), "on a step"),
    **dict.fromkeys(("quorum", "allow_self", "for", "on_denied"), "on a request_approval step"),
    **dict.fromkeys(("concurrency", "throttle", "cancel_on", "enabled"), "at the top level"),
    **dict.fromkeys(("on_failure", "inputs"), "at the top level"),
    **dict.fromkeys(("cron", "interval", "timezone"), "under a schedule trigger"),
    "match": 'on a wait_for step, or under "cancel_on"',
    "expect": "on a call_webhook step",
    "state": 'under the "entity" at the top level',
    "requires": "on a transition of a machine",
    "actors": "on a transition of a machine",
}
_NOTES = ("id", "name", "title", "description", "comment", "note", "notes", "label", "example")
_OWN_PREFIXES = ("x-", "x_", "_", ".")
# As fields they act, but they are also everyday words for a note.
_ALSO_NOTES = ("status", "url", "reason", "topic", "workflow", "data", "repo")
_REAL_KEYS = {
    *HOMES,
    *("trigger", "steps", "entity", "parallel", "continue_on_error", "create", "choices"),
    *("attempts", "backoff", "overflow", "per", "scheme"),
    *(key for action in BUILT_IN_ACTIONS.values() for key in action.fields),
    *(key for trigger in TRIGGERS.values() for key in trigger.fields),
}.difference(_ALSO_NOTES)
# What other tools and plain English call a condition or a protection, in the singular.
_GUARD_WORDS = frozenset(
    """
    if when whenever unless where while until else otherwise cond condition conditional
    precondition predicate criteria filter guard gate only except exclude include ignore skip
    match matches matching pattern regex regexp contain keyword assert check validate validation
    verify verification verified signature hmac secret auth authentication authorization
    authorize token password permission allow allowed allowlist whitelist deny denied denylist
    blacklist blocklist restrict restricted require required need depend approval approver approve
    reviewer quorum confirm confirmation role actor private ephemeral protect protected limit
    ratelimit rate max maximum min minimum throttle debounce cooldown dedupe dedup deduplicate
    deduplication idempotency idempotent unique once concurrency concurrent mutex lock singleton
    cancel enable enabled disable disabled active paused dry dryrun timeout deadline expire expiry
    ttl expect expected retry retries repeat foreach loop finally undo rollback catch
    """.split()  # noqa: SIM905
)
_GUARD_KEYS = frozenset(("on_error", "on_fail", "on_reject", "on_rejected", "on_deny", "then"))
# On a trigger, these pick among its events.
_NARROWING_WORDS = frozenset(
    """
    author user sender member bot branch branches path repo repository label type action prefix
    command mention thread reply replies channel emoji reaction event state status day weekday
    hour tz zone timezone start end after before between ip
    """.split()  # noqa: SIM905
)
# What other tools call a part of a request, and a pause before a step.
_OF_A_CALL = frozenset(
    """
    params parameters query query_params query_string querystring qs with args arguments data
    payload form form_data files content content_type cookies delay after wait sleep
    """.split()  # noqa: SIM905
)
# A `type` in these words says what kind of trigger it is, and not which events it wants.
_KINDS_OF_TRIGGER = {
    *(word for name in TRIGGERS for word in name.split("_")),
    *("http", "https", "hook", "incoming", "generic", "json", "post", "cron", "event", "trigger"),
}
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CONDITION = re.compile(
    r"""(?:\w+\(|[!( ])*(?:trigger|payload|steps|inputs|vars|entity|event|item)[._][\w.]+"""
    r"""(?:\s*(?:[=!]=|[<>]|&&|\|\|)|,.*\)$)"""
)


def harm_of_ignoring(entry: Entry, unused: Collection[str], place: str) -> str | None:
    """Why a key may not be ignored, or None. `unused` are the keys that it could have been.

    `place` is the map that holds it, as a message words it.
    """
    key, on_trigger = entry.key.text, place.endswith(" trigger")
    if is_note(key) or (on_trigger and _picks_nothing(entry, place)):
        return None
    words = _words_of(key)
    name = "_".join(words)
    if (meant := slip_of(key, unused)) and meant not in (*_NOTES, "reason"):
        return "what it says would be dropped"
    if name in _REAL_KEYS or slip_of(key, HOMES):
        return "it would have no effect here"
    if name in _OF_A_CALL and place == "a call_webhook step":
        return "the call would be made without it"
    if name in _GUARD_KEYS or any(_is_guard(word, on_trigger) for word in words):
        return "it looks like a condition or a protection"
    if is_condition(entry.value):
        return "its value looks like a condition"
    if any(inner in HOMES or inner == "action" for inner in _keys_in(entry.value)):
        return "what it holds would have no effect"
    return None


def _picks_nothing(entry: Entry, place: str) -> bool:
    if not isinstance(entry.value, Scalar) or is_condition(entry.value):
        return False
    if entry.key.text == "type":
        return _KINDS_OF_TRIGGER.issuperset(_words_of(entry.value.text))
    # Interlock chooses a webhook's address, and a request to any other reaches nothing.
    return entry.key.text in ("path", "method") and place == "the webhook trigger"


def is_note(key: str) -> bool:
    return key in _NOTES or key.startswith(_OWN_PREFIXES) or key == "channel_ignored_by_buzz"


def is_condition(node: Node) -> bool:
    return isinstance(node, Scalar) and reads_as_condition(node.text)


def reads_as_condition(text: str) -> bool:
    return _CONDITION.match(text[:500]) is not None


def _words_of(key: str) -> list[str]:
    plain = key if key.isascii() else as_read(key)
    return [word.lower() for word in _WORDS.findall(plain[:100])]


def _is_guard(word: str, on_trigger: bool) -> bool:
    forms = {word, word.removesuffix("s")}
    if forms & _GUARD_WORDS or (on_trigger and forms & _NARROWING_WORDS):
        return True
    # Short words and participles, such as "reviewed", are too often a slip away from another.
    if len(word) < 6 or word.endswith("ed"):
        return False
    alike = sorted(each for each in _GUARD_WORDS if abs(len(each) - len(word)) <= 1)
    return slip_of(word, alike) is not None


def _keys_in(node: Node) -> Iterator[str]:
    for each in node.items if isinstance(node, List) else [node]:
        yield from each.entries if isinstance(each, Map) else ()
