"""Files at and past each limit. Run as a program, it checks them all under a cap on memory and
processor time, and prints the errors of each as JSON."""

import json
import resource

from interlock.core.diagrams import workflow_graph
from interlock.definition.diagnostics import errors_in
from interlock.definition.report import render_diagnostic
from interlock.limits import KIB, MIB
from tests.support.parsing import read_project

MEMORY, SECONDS = 400 * MIB, 60
DOOR = "{machine: door, initial: shut, transitions: {open: {from: shut, to: ajar}}}"
OPEN = "action: transition, event: open"


def workflow(*steps, trigger="{on: webhook}", machine="door"):
    head = f"name: w\ntrigger: {trigger}\nentity: {{machine: {machine}, id: a}}\n"
    return f"{head}steps: [{', '.join(steps)}]\n"


def sized(size):
    return (workflow("{id: a, action: stop}") + "#").ljust(size, "x")


def steps(count):
    return workflow(*(f"{{id: s{n}, action: delay, duration: 1}}" for n in range(count)))


def nested(levels, step=f"{{id: a, {OPEN}}}"):
    """The file, its `steps` and the step are three levels, and each group two more."""
    for n in range((levels - 3) // 2):
        step = f"{{id: g{n}, steps: [{step}]}}"
    return workflow(step)


def condition(text):
    return nested(31, f"{{id: a, {OPEN}, if: '{text}'}}")


def value(text):
    return workflow(f"{{id: a, action: set, values: {{v: {text}}}}}")


def aliases(levels):
    lists = (f"&a{n + 1} [{', '.join([f'*a{n}'] * 9)}]" for n in range(levels))
    return value(f"[&a0 x, {', '.join(lists)}]")


def loop(items):
    return workflow(f"{{id: a, action: stop, for_each: [{'1,' * items}]}}")


def wait(action, key, duration):
    return workflow(f"{{id: a, action: {action}, {key}: {duration}}}")


def every(interval):
    return workflow("{id: a, action: stop}", trigger=f"{{on: schedule, interval: {interval}}}")


def chain(length, more=""):
    moves = "".join(f" e{n}: {{from: s{n}, to: s{n + 1}}}\n" for n in range(length))
    return f"machine: chain\ninitial: s0\n{more}\ntransitions:\n{moves}"


ASK, AWAIT = "request_approval, from: any, message: m", "wait_for, on: webhook"
# By name: the file, and what its first error says, if it has one.
CASES = {
    "largest file": (sized(256 * KIB), None),
    "larger file": (sized(256 * KIB + 1), "definition_bytes"),
    "vast file": ("\n" * (20 * MIB), "definition_bytes"),
    "most steps": (steps(500), None),
    "more steps": (steps(501), "definition_steps"),
    "deepest value": (value("[" * 28 + "]" * 28), None),
    "deeper value": (value("[" * 29 + "]" * 29), "definition_nesting"),
    "deeper groups": (nested(33), "definition_nesting"),
    "endless brackets": ("[" * 200_000, "definition_nesting"),
    "many aliases": (aliases(5), None),
    "alias bomb": (aliases(12), "definition_nodes"),
    "longest sum": (condition("1+" * 2046 + "1==1"), None),
    "longest choice": (condition("||".join(["payload.a"] * 372)), None),
    "longer expression": (condition("1+" * 2046 + "1==11"), "expression_length"),
    "deepest brackets": (condition("(true && " * 64 + "true" + ")" * 64), None),
    "deepest calls": (condition("if(true, " * 64 + "payload.a" + ", false)" * 64), None),
    "deeper brackets": (condition("(" * 65 + "true" + ")" * 65), "expression_nesting"),
    "endless negation": (condition("!" * 4000 + "true"), "expression_nesting"),
    "regex near miss": (condition(f'matches("{"a" * 4000}!", "(a+)+$")'), None),
    "regex bomb": (condition('matches("a", "((a{1000}){1000}){1000}")'), "pattern"),
    "most items": (loop(10_000), None),
    "more items": (loop(10_001), "loop_items"),
    "longest delay": (wait("delay", "duration", "366d"), None),
    "longer delay": (wait("delay", "duration", "366d1s"), "wait_seconds"),
    "endless approval": (wait(ASK, "timeout", "9" * 20 + "w"), "wait_seconds"),
    "longer wait": (wait(AWAIT, "timeout", "53w"), "wait_seconds"),
    "shortest interval": (every("60s"), None),
    "shorter interval": (every("59s"), "min_interval_seconds"),
    "long machine": (
        chain(2000, f"rules: [{'{reach: s1000, only_after: s2000},' * 600}]"),
        "can reach",
    ),
}


def errors_of(source):
    project = read_project({"file": source, "door": DOOR})
    errors = errors_in(project.check())
    assert all(render_diagnostic(each, source) for each in errors)
    assert all(workflow_graph(each.value) for each in project.workflows.values() if each.value)
    return [each.message for each in errors]


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    print(json.dumps({name: errors_of(source) for name, (source, _) in CASES.items()}))
