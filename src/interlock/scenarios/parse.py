"""A scenario file's text to scenarios, with every problem found on the way."""

from dataclasses import replace
from typing import Any

from interlock.definition.diagnostics import Parsed
from interlock.definition.document import MapReader, Node, Reader, Scalar, quoted, read_document
from interlock.definition.files import LARGEST_FILE
from interlock.limits import DEFAULT_LIMITS, YEAR_SECONDS
from interlock.scenarios import fields as f
from interlock.scenarios.model import UNTIL_RETRIES_END, Act, Expectation, Scenario, Setup
from interlock.scenarios.parse_setup import SETUP_FIELDS, read_setup
from interlock.store.runs import STATUSES

# A scenario holds whole webhook bodies and replies, which are larger than any definition.
_LIMITS = replace(
    DEFAULT_LIMITS,
    definition_bytes=LARGEST_FILE,
    definition_nesting=128,
    definition_nodes=5_000_000,
)
# Keeps the clock short of the time that stands for "never", which it could not get past.
_MOST_YEARS = 100


def _wait(reader: Reader, node: Node, what: str) -> int | str | None:
    if isinstance(node, Scalar) and node.text.lower() == UNTIL_RETRIES_END:
        return UNTIL_RETRIES_END
    seconds = reader.duration(node, what)
    if seconds is not None and seconds > _MOST_YEARS * YEAR_SECONDS:
        message = f"a scenario waits {_MOST_YEARS} years at most"
        reader.error(node.span, "duration-too-long", message, "shorten it")
    return seconds


_CHAT = {"by": f.name, "in": f.name}
_REQUEST = {"headers": f.headers}
_ANSWER = {"note": f.text, "step": f.name}
_WRITER = {"by": f.name, "data": f.json_map}
# Each verb's own value, then its options.
_VERBS: dict[str, dict[str, f.Read]] = {
    "post": {"post": f.text, **_CHAT},
    "reply": {"reply": f.text, "to": f.text, **_CHAT},
    "react": {"react": f.name, "to": f.text, **_CHAT},
    "diff": {"diff": f.text, "repo": f.text, "commit": f.text, **_CHAT},
    "join": {
        "join": f.name,
        "in": f.name,
        "as": f.one_of("member", "admin", "owner", "guest", "bot"),
    },
    "webhook": {
        "webhook": f.anything,
        "workflow": f.name,
        "signature": f.one_of("good", "bad", "none"),
        **_REQUEST,
    },
    "run": {"run": f.name, "inputs": f.json_map, "by": f.name},
    "resume": {"resume": f.anything, "workflow": f.name, **_REQUEST},
    "approve": {"approve": f.name, **_ANSWER},
    "deny": {"deny": f.name, **_ANSWER},
    "cancel": {"cancel": f.name, "workflow": f.name},
    "retry": {"retry": f.name, "workflow": f.name},
    "rerun": {"rerun": f.name, "workflow": f.name, "force": f.boolean},
    "switch_off": {"switch_off": f.name, "by": f.name},
    "switch_on": {"switch_on": f.name, "by": f.name},
    "create": {"create": f.entity, **_WRITER},
    "transition": {"transition": f.name, "entity": f.entity, "force": f.boolean, **_WRITER},
    "resolve": {"resolve": f.name, "entity": f.entity, "by": f.name},
    "wait": {"wait": _wait},
}

_STEP = {
    "status": f.one_of(*STATUSES, "skipped"),
    "output": f.json_map,
    "error": f.name,
    "attempts": f.integer,
}
_RUN = f.record(
    {
        "status": f.one_of(*STATUSES),
        "workflow": f.text,
        "error": f.record({"code": f.name, "message": f.text, "step": f.name}, "code"),
        "steps": f.map_of(f.record(_STEP, "status")),
    },
    "status",
)
_DIRECT = f.many(f.record({"text": f.text, "to": f.name}, "text"))
_SUBJECTS: dict[str, f.Read] = {
    "messages": f.many(
        f.record(
            {"text": f.text, "in": f.name, "reply_to": f.text, "mentions": f.many(f.name)}, "text"
        )
    ),
    "reactions": f.many(f.record({"emoji": f.name, "to": f.text}, "emoji")),
    "dms": _DIRECT,
    "notices": _DIRECT,
    "approvals": f.many(
        f.record({"message": f.text, "from": f.many(f.name), "quorum": f.integer}, "message")
    ),
    "calls": f.many(
        f.record(
            {
                "url": f.text,
                "method": f.name,
                "headers": f.headers,
                "json": f.anything,
                "body": f.text,
                "times": f.integer,
            },
            "url",
        )
    ),
    "decisions": f.many(
        f.record({"reason": f.name, "message": f.text, "workflow": f.text}, "reason")
    ),
    "topic": f.record({"text": f.text, "in": f.name}, "text", ["text"]),
    "entities": f.entity_states,
    "run": _RUN,
    "runs": f.many(_RUN),
}


def parse_scenarios(source: str | bytes, file: str) -> Parsed[list[Scenario]]:
    reader = Reader(file, _LIMITS)
    root = read_document(source, reader)
    top = reader.map(root, "a scenario file") if root else None
    scenarios = _scenarios(top) if top else []
    return Parsed(None if reader.has_errors else scenarios, reader.diagnostics)


def _scenarios(top: MapReader) -> list[Scenario]:
    if "steps" in top and "scenarios" not in top:
        return [_scenario(top, Setup())]
    reader = top.reader
    top.check_keys(["scenarios", *SETUP_FIELDS])
    shared, nodes = read_setup(top, Setup()), top.items("scenarios", required=True)
    if nodes == []:
        reader.error(top.key_span("scenarios"), "empty-value", "there is no scenario", "add one")
    maps = (reader.map(node, "a scenario") for node in nodes or ())
    return [_scenario(found, shared) for found in maps if found]


def _scenario(found: MapReader, shared: Setup) -> Scenario:
    reader = found.reader
    found.check_keys(["name", "steps", *SETUP_FIELDS])
    name, nodes = found.name("name", required=True) or "", found.items("steps", required=True)
    maps = (reader.map(node, "a step") for node in nodes or ())
    read = [_step(each) for each in maps if each]
    steps = tuple(step for step in read if step is not None)
    checks = any(not isinstance(step, Act) or "refused" in step.args for step in steps)
    if nodes is not None and len(steps) == len(nodes) and not checks:
        message = f"{quoted(name)} expects nothing, so it could not fail"
        reader.error(found.span, "expects-nothing", message, 'add an "expect" step')
    return Scenario(name, found.span, read_setup(found, shared), steps)


def _step(found: MapReader) -> Act | tuple[Expectation, ...] | None:
    verb = next((key for key in found.entries if key in _VERBS or key == "expect"), None)
    if verb is None:
        key = next(iter(found.entries), "")
        span = found.key_span(key) if found.entries else found.span
        hint = found.reader.suggest(key, [*_VERBS, "expect"])
        found.reader.error(span, "unknown-step", f"{quoted(key)} is no kind of step", hint)
        return None
    found = found.called(f"this {quoted(verb)} step")
    if verb == "expect":
        found.check_keys(["expect"])
        wanted = found.map("expect", required=True)
        return _expectations(wanted) if wanted else None
    readers = _VERBS[verb] if verb == "wait" else {**_VERBS[verb], "refused": f.name}
    found.check_keys(readers)
    if "entity" in readers:
        found.at_least_one(["entity"])
    args: dict[str, Any] = {
        key: readers[key](found.reader, entry.value, quoted(key))
        for key, entry in found.entries.items()
        if key in readers
    }
    return Act(verb, args, found.key_span(verb))


def _expectations(found: MapReader) -> tuple[Expectation, ...]:
    reader = found.reader
    found.check_keys([*_SUBJECTS, "in_any_order"])
    in_any_order, expectations = found.boolean("in_any_order"), []
    for key, entry in found.entries.items():
        if key in _SUBJECTS:
            value = _SUBJECTS[key](reader, entry.value, quoted(key))
            expectations.append(Expectation(key, value, entry.key.span, in_any_order))
    is_blank = any(each.value == {} for each in expectations)
    if (is_blank and not reader.has_errors) or set(found.entries) <= {"in_any_order"}:
        reader.error(found.span, "expects-nothing", "this expects nothing", "say what must hold")
    return tuple(expectations)
