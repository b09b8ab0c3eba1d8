"""Seeded random workflows over a small machine, using every construct that the verifier follows."""

import json
import random
from itertools import product

from interlock.core.machine import Machine
from interlock.definition.load import parse_workflow

MACHINE = Machine.parse("""
machine: door
initial: shut
transitions:
  open: {from: shut, to: ajar}
  close: {from: ajar, to: shut, actors: [porter]}
  lock: {from: shut, to: locked, requires: {approval: '@warden'}}
  knock: [{from: shut, to: shut}, {from: ajar, to: ajar}]
  break: {from: [ajar, locked], to: broken}
""")
# The names that conditions read, each with a value for every case that they can tell apart.
VALUES = {"op": ["a", "b", "c"], "n": [0, 5, 9, None], "flag": [True, False, None]}
LISTS = [list(items) for length in range(4) for items in product("ab", repeat=length)]


class Writer:
    def __init__(self, seed, *, is_callee=False):
        self.random = random.Random(seed)
        self.is_callee = is_callee
        self.ids, self.outputs = [], []
        self.has_open_loop = is_callee

    def workflow(self):
        return parse_workflow(self.source()).unwrap()

    def source(self):
        chance, entity = self.random.random, {"machine": "door", "id": "{{trigger.id}}"}
        if chance() < 0.75:
            entity["state"] = self.random.choice([["shut"], ["shut"], ["ajar"], ["shut", "ajar"]])
        document = {"name": "W", "trigger": {"on": "manual"}, "entity": entity}
        document["inputs"] = {"op": {"type": "string"}}
        document["steps"] = self.steps(self.random.randint(1, 3 if self.is_callee else 5), 0, [])
        if chance() < 0.35:
            names = [f'error.step == "{self.random.choice(self.ids)}"'] * 4
            document["on_failure"] = self.steps(self.random.randint(1, 2), 1, names)
        return json.dumps(document, indent=1)

    def steps(self, count, depth, names):
        return [self.step(depth, names) for _ in range(count)]

    def step(self, depth, names):
        chance = self.random.random
        step = {"id": f"s{len(self.ids)}"}
        self.ids.append(step["id"])
        if chance() < 0.15:
            step["for_each"] = self.random.choices("ab", k=self.random.randint(0, 2))
            if depth == 0 and not self.has_open_loop:
                step["for_each"], self.has_open_loop = "payload.items", True
            names = [*names, 'item == "a"', 'item != "a"']
        if chance() < 0.5:
            step["if"] = self.condition(names, 0)
        step |= self.action(step["id"], depth, names)
        if chance() < 0.25:
            step["continue_on_error"] = True
            self.outputs.append(f"steps.{step['id']}.output.failed")
        return step

    def action(self, step_id, depth, names):
        pick, chance = self.random.choice, self.random.random
        kinds = ["transition"] * 6 + ["message", "delay", "wait_for", "set", "set", "stop"]
        kinds += ["group", "group", "approval", "approval"] * (depth < 2)
        match pick(kinds + ["call"] * (not self.is_callee)):
            case "transition" if chance() < 0.15:
                return {"action": "transition", "to": pick(["locked", "broken"])}
            case "transition":
                return {"action": "transition", "event": pick([*MACHINE.events, "knock", "open"])}
            case "group":
                return {"steps": self.steps(pick([1, 2]), depth + 1, names)}
            case "approval":
                self.outputs += [f"steps.{step_id}.output.approved"] * 2
                self.outputs += [f"steps_{step_id}_output_timed_out"]
                keys = [key for key in ("on_denied", "on_timeout") if chance() < 0.3]
                ask = {"action": "request_approval", "from": "any", "message": "?", "for": "lock"}
                return ask | {key: self.steps(1, depth + 1, names) for key in keys}
            case "wait_for":
                self.outputs.append(f"steps.{step_id}.output.timed_out")
                wait = {"action": "wait_for", "on": "entity_changed", "to": pick(MACHINE.states)}
                return wait | ({"timeout": "1h"} if chance() < 0.7 else {})
            case "set":
                return {"action": "set", "values": {"v": pick([1, 1.0, "x"])}}
            case "stop":
                return {"action": "stop", "status": pick(["completed", "failed", "cancelled"])}
            case "call":
                inputs = {"id": pick(["{{entity.id}}", "{{trigger.id}}"]), "op": pick("ab")}
                return {"action": "run_workflow", "workflow": "callee", "inputs": inputs}
            case "delay":
                return {"action": "delay", "duration": "1m"}
        return {"action": "send_message", "text": "hello"}

    def condition(self, names, depth):
        pick = self.random.choice
        if depth < 2 and self.random.random() < 0.3:
            left, right = (self.condition(names, depth + 1) for _ in range(2))
            return pick([f"({left} && {right})", f"({left} || {right})", f"!({left})"])
        atoms = [f'entity.state {pick(["==", "!="])} "{pick(MACHINE.states)}"'] * 2
        atoms += ['str_ends_with(entity.state, "ed")', f"vars.v == {pick([1, 1.0])}", *names]
        if self.is_callee:
            atoms += [f'inputs.op == "{pick("ab")}"'] * 2
        else:
            atoms += [f'{pick(["trigger_op", "trigger.op"])} == "{pick("ab")}"'] * 2
            atoms += [f"payload.n {pick(['<', '<=', '>', '>='])} 5", "payload.flag"]
        if self.outputs:
            spellings = ["{}", "{}", "!{}", "{} == false", "default({}, false)"]
            atoms += [pick(spellings).format(pick(self.outputs))] * 6
        return pick(atoms)
