"""Seeded random workflows over a small machine, using every construct that the verifier follows."""

import json
import random
from itertools import product
from typing import NamedTuple

from interlock.core.machine import Machine
from tests.support.parsing import parse_workflow

MACHINE = Machine.parse("""
machine: door
initial: shut
final: [broken]
transitions:
  open: {from: shut, to: ajar}
  close: {from: ajar, to: shut, actors: [porter]}
  lock: {from: shut, to: locked, requires: {approval: '@warden'}}
  knock: [{from: shut, to: shut}, {from: ajar, to: ajar}]
  break: {from: [ajar, locked], to: broken}
  smash: {from: '*', to: broken}
""")
ABSENT = object()
NOON, ELEVEN = "2026-01-01T12:00:00Z", "2026-01-01T13:00:00+02:00"


class Subject(NamedTuple):
    """A field of the body, with a value for every case that its conditions can tell apart."""

    name: str
    conditions: list[str]
    values: list


SUBJECTS = {
    "op": Subject("trigger.op", ['@ == "a"', 'trigger_op == "b"'], ["a", "b", "c", ABSENT]),
    "flag": Subject("payload.flag", ["@", "!@", "@ == true"], [True, False, None, ABSENT]),
    "n": Subject(
        "payload.n",
        ["@ == 5", "@ == 5.0", "@ < 5", "@ <= 5.0", "5 <= @", '@ == "5"', '@ >= "5"'],
        [0, 5, 5.0, 9, "3", "5", "05", "10", "4x", "x", None, ABSENT],
    ),
    "note": Subject(
        "payload.note",
        ['@ == ""', "@ == ()", "exists(@)", '@ < "m"', '@ < "5"'],
        ["", "a", "z", "4x", "3", "7", "\u0663", "\u0667", 3, 7, True, None, ABSENT],
    ),
    "size": Subject(
        "trigger.size",
        ["@ > 100", "@ <= 100", '@ == "150"', '@ < "9"', '@ > "10"', '@ == ""'],
        ["150", 101, "99", "10", 3, "", "0a", "1a", "x", None, ABSENT],
    ),
    "at": Subject(
        "payload.at",
        [f'@ < "{NOON}"', f'@ <= "{NOON}"', f'@ == "{NOON}"', f'@ > "{ELEVEN}"'],
        [
            *(ELEVEN, "2026-01-01T15:30+04:00", NOON, "2026-01-01T07:00:00-05:00"),
            *("2026-01-01T09:00-05:00", "2026-01-01T12:5", "x", "", 5, ABSENT),
        ],
    ),
    "user": Subject(
        "payload.user.id",
        ["@ == 1", "@ != 1.0", "exists(@)"],
        [{"id": 1}, {"id": 2}, {"id": None}, "text", ABSENT],
    ),
    "count": Subject(
        "inputs.count", ["@ > 1", "@ < 2", "@ == 1.0", '@ == ""'], [0, 1.0, "2", ABSENT]
    ),
}
INPUTS = {"op": {"type": "string"}, "count": {"type": "integer"}, "id": {"type": "string"}}
LISTS = [list(items) for length in range(4) for items in product("ab", repeat=length)]
# The kinds of step that a workflow of each theme is drawn from.
ANY_KIND = [*["transition"] * 6, *["set", "group", "approval"] * 2, "message", "delay", "stop"]
THEMES = {
    "any": [*ANY_KIND, "wait_for", "call", "webhook"],
    "values": ["transition", "knock", "knock", "set", "set", "stop"],
    "approvals": ["wait_for", "wait_for", "call", "knock", "transition"],
    "waits": ["wait_for", "wait_for", "webhook", "webhook", "call", "transition"],
    "loops": ["webhook", "webhook", "webhook", "group", "group", "wait_for", "approval", "knock"],
}


def conditions_on(subject):
    return [condition.replace("@", subject.name) for condition in subject.conditions]


def without_absent(fields):
    return {name: value for name, value in fields.items() if value is not ABSENT}


class Writer:
    def __init__(self, seed, *, is_callee=False):
        self.random = random.Random(seed)
        self.is_callee = is_callee
        self.ids, self.outputs, self.notes = [], [], []
        self.has_open_loop = is_callee
        self.theme = self.random.choice(
            ["any", "values", "values"] if is_callee else [*THEMES, "values"]
        )
        # One subject to a workflow, so that its conditions often meet.
        names = list(SUBJECTS) if self.theme in ("any", "values") else ["op"]
        self.subject = SUBJECTS[
            self.random.choice(["op", "count", "count"] if is_callee else names)
        ]

    def workflow(self):
        # A stored text may hold what a new save refuses, and is still proved again.
        return parse_workflow(self.source(), stored=True).unwrap()

    def source(self):
        chance, entity = self.random.random, {"machine": "door", "id": "{{trigger.id}}"}
        if chance() < 0.75:
            states = [["shut"], ["shut"], ["ajar"], ["shut", "ajar"]]
            entity["state"] = self.random.choice(states + [["broken"]] * (self.theme == "waits"))
        document = {"name": "W", "trigger": {"on": "manual"}, "entity": entity, "inputs": INPUTS}
        document["steps"] = self.body()
        failed = [f'error.step == "{each}"' for each in self.ids]
        document["on_failure"] = []
        if not self.is_callee:
            document["steps"] += [
                self.witness(self.question()) for _ in range(4 if self.theme == "values" else 2)
            ]
            document["on_failure"] += map(self.witness, failed)
        if chance() < 0.3:
            names = [self.random.choice(failed)] * 6
            document["on_failure"] += self.steps(self.random.randint(1, 2), 1, names)
        return json.dumps(document, indent=1)

    def body(self):
        between = self.random.randint
        if self.is_callee and between(0, 3) == 0:
            return [self.step(0, [], "knock")]
        if self.theme == "approvals":
            ask, middle = self.step(0, [], "approval"), self.steps(between(1, 2), 0, [])
            event = ask["for"]
            return [ask, *middle, {"id": self.new_id(), "action": "transition", "event": event}]
        if self.theme == "loops" and between(0, 1):
            loop, names = {"id": self.new_id(), "for_each": ["a", "b"]}, ['item == "a"'] * 60
            inner = self.step(2, names, self.random.choice(["webhook", "wait_for", "approval"]))
            # The variable remembers what an earlier item's output said.
            note = {"id": self.new_id(), "if": self.condition([], 2), "action": "set"}
            self.notes = ["vars.v == 1"] * 30
            return [loop | {"steps": [inner, note | {"values": {"v": 1}}]}]
        most = 2 if self.is_callee or self.theme in ("loops", "waits") else 3
        return self.steps(between(1, most), 0, [])

    def witness(self, condition):
        """Whether any path reaches this step shows whether its condition can hold."""
        return {"id": self.new_id(), "if": condition, "action": "send_message", "text": "seen"}

    def question(self):
        parts = [self.condition(self.notes, 2) for _ in range(self.random.randint(1, 3))]
        return " && ".join(self.random.choice(["({})", "!({})"]).format(part) for part in parts)

    def new_id(self):
        self.ids.append(f"s{len(self.ids)}")
        return self.ids[-1]

    def steps(self, count, depth, names):
        return [self.step(depth, names) for _ in range(count)]

    def step(self, depth, names, kind=None):
        chance = self.random.random
        step = {"id": self.new_id()}
        if chance() < {"loops": 0.3 if depth else 0.9, "values": 0.2}.get(self.theme, 0.1):
            step["for_each"] = [*self.random.choice(["a", "ab", "ab", "ba", "aa", ""])]
            if depth == 0 and not self.has_open_loop and chance() < 0.2:
                step["for_each"], self.has_open_loop = "payload.items", True
            elif self.theme == "values" and chance() < 0.5:
                step["for_each"] = [self.placeholder()]
            if "{{" not in str(step["for_each"]):
                names = [*names, *['item == "a"', 'item != "a"'] * 3]
            else:
                names = [name for name in names if not name.startswith("item")]
        if chance() < (0.15 if self.theme == "approvals" else 0.5):
            step["if"] = self.condition(names, 0)
        step |= self.action(step["id"], depth, names, kind)
        if chance() < 0.25:
            step["continue_on_error"] = True
        if "continue_on_error" in step or "steps" in step:
            self.outputs.append(f"steps.{step['id']}.output.failed")
        return step

    def action(self, step_id, depth, names, kind):
        pick, chance = self.random.choice, self.random.random
        barred = ["group", "approval"] * (depth >= 2) + ["call"] * self.is_callee
        data = {"data": {"x": self.placeholder()}} if chance() < 0.4 else {}
        match kind or pick([each for each in THEMES[self.theme] if each not in barred]):
            case "transition" if chance() < 0.08:
                return {"action": "transition", "to": "locked"}
            case "transition":
                event = pick([*MACHINE.events, "knock", "knock", "open"])
                return {"action": "transition", "event": event, **data}
            case "knock":
                return {"action": "transition", "event": "knock", **data}
            case "webhook":
                self.outputs += [f"steps.{step_id}.output.ok"] * 3
                watchful = {"retry": 2, "if": f'entity.state != "{pick(MACHINE.states)}"'}
                more = pick([{}, {}, {"retry": 2}, watchful, {"expect": [200, 404]}])
                return {"action": "call_webhook", "url": "https://example.com/", **more}
            case "group":
                return {"steps": self.steps(pick([1, 2]), depth + 1, names)}
            case "approval":
                self.outputs += [f"steps.{step_id}.output.approved"] * 2
                self.outputs += [f"steps_{step_id}_output_timed_out"]
                keys = [key for key in ("on_denied", "on_timeout") if chance() < 0.3]
                ask = {"action": "request_approval", "from": "any", "message": "?"}
                ask["for"] = pick(["lock", "knock"])
                return ask | {key: self.steps(1, depth + 1, names) for key in keys}
            case "wait_for":
                self.outputs.append(f"steps.{step_id}.output.timed_out")
                to = pick([*MACHINE.states, "shut", "ajar", ["shut", "locked"]])
                wait = {"action": "wait_for", "on": "entity_changed", "to": to}
                return wait | ({"timeout": "1h"} if chance() < 0.7 else {})
            case "set":
                values = {"v": pick([1, 1.0, "x", "", None, "10"]), **data.get("data", {})}
                return {"action": "set", "values": values}
            case "stop":
                stop = {"action": "stop", "status": pick(["completed", "failed", "cancelled"])}
                return stop | ({"reason": self.placeholder()} if chance() < 0.5 else {})
            case "call":
                inputs = {"id": pick(["{{entity.id}}", "{{trigger.id}}"]), "op": pick("ab")}
                inputs |= without_absent({"count": pick(SUBJECTS["count"].values)})
                return {"action": "run_workflow", "workflow": "callee", "inputs": inputs}
            case "delay":
                return {"action": "delay", "duration": "1m"}
        return {"action": "send_message", "text": "hello"}

    def placeholder(self):
        name = self.subject.name
        never_missing = [f'{name} | default("0")', "entity.id", "trigger.id", "theirs"]
        return "{{" + self.random.choice([*[name] * 5, "vars.v", *never_missing]) + "}}"

    def condition(self, names, depth):
        pick = self.random.choice
        if depth < 2 and self.random.random() < 0.3:
            left, right = (self.condition(names, depth + 1) for _ in range(2))
            return pick([f"({left} && {right})", f"({left} || {right})", f"!({left})"])
        atoms = [f'entity.state {pick(["==", "!="])} "{pick(MACHINE.states)}"'] * 2
        atoms *= 12 if self.theme == "waits" else 1
        atoms += ['str_ends_with(entity.state, "ed")', *names]
        atoms += [pick(["vars.v == 1", "vars.v == 1.0", 'vars.v == ""', 'vars.v > "9"'])]
        atoms += [pick(conditions_on(self.subject))] * (40 if self.theme == "values" else 3)
        if self.outputs:
            spellings = ["{}", "!{}", "{} == false", "default({}, false)"]
            weight = {"values": 4, "loops": 30}.get(self.theme, 6)
            atoms += [pick(spellings).format(pick(self.outputs))] * weight
        return pick(atoms)
