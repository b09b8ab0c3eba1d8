"""Checks the values that a step exchanges with a machine's effect or with a called workflow.

These are warnings, since the other file may be changed next.
"""

from collections.abc import Iterator

from interlock.core.machine import Machine
from interlock.core.machine.analysis import edges_taken
from interlock.core.wording import did_you_mean_one_of, one_of
from interlock.definition.diagnostics import Diagnostic
from interlock.definition.machine import Effect
from interlock.definition.template import JsonTemplate, Template
from interlock.definition.workflow import Step, Workflow, span_of


def missing_data(workflow: Workflow, step: Step, machine: Machine) -> Iterator[Diagnostic]:
    given = _keys_of(step.args["data"])
    edges = edges_taken(machine, step.args["event"], step.args["to"])
    effects = {edge.effect for edge in edges}
    if given is None or not effects:
        return
    if lacking := sorted(set.intersection(*map(_needed_by, effects)).difference(given)):
        message = f"the effect of this transition reads data.{lacking[0]}, so the step will fail"
        hint = f'give {one_of(lacking)} under "data"'
        span = span_of(step.spans, "data", "event", "to")
        yield Diagnostic(workflow.file, span, "warning", "missing-data", message, hint)


def wrong_inputs(workflow: Workflow, step: Step, callee: Workflow) -> Iterator[Diagnostic]:
    given, declared = _keys_of(step.args["inputs"]), callee.inputs
    # A workflow that declares none takes any.
    if given is None or not declared:
        return
    unknown = [name for name in given if name not in declared]
    needed = (name for name, each in declared.items() if each.required and each.default is None)
    if unknown:
        message = f'"{callee.name}" has no input {one_of(unknown)}, so the step will fail'
        hint = did_you_mean_one_of(unknown[0], declared) or f"use {one_of(declared)}"
    elif lacking := next((name for name in needed if name not in given), None):
        message = f'"{callee.name}" requires the input "{lacking}", so the step will fail'
        hint = 'give it under "inputs"'
    else:
        return
    span = span_of(step.spans, "inputs", "workflow")
    yield Diagnostic(workflow.file, span, "warning", "wrong-inputs", message, hint)


def unset_variables(workflow: Workflow, step: Step, callee: Workflow) -> Iterator[Diagnostic]:
    """Reports each variable that is read from the called workflow, which never sets it."""
    prefix = ("steps", step.id, "output", "vars")
    if not step.args["wait"] or not workflow.reads_part_of(*prefix):
        return
    known = [name for each in callee.all_steps.values() for name in each.variables]
    for path in sorted({path[:5] for path in workflow.reads if path[:4] == prefix and path[4:]}):
        if path[4] in known:
            continue
        span = span_of(step.spans, "workflow")
        for each in reversed(list(workflow.all_steps.values())):
            if any(read[:5] == path for read in each.reads):
                is_asked = any(read[:5] == path for read in each.condition_reads)
                span = span_of(each.spans, "if" if is_asked else "id")
        message = f'"{".".join(path)}" has no value: no step of "{callee.name}" sets it'
        hint = did_you_mean_one_of(path[4], known) or 'give it a value there, with a "set" step'
        yield Diagnostic(workflow.file, span, "warning", "unknown-variable", message, hint)


def _keys_of(values: JsonTemplate | None) -> list[str] | None:
    """The keys of a map, or None if any of them has a placeholder."""
    keys = list(values.value) if values else []
    return keys if all(Template(key).is_constant for key in keys) else None


def _needed_by(effect: Effect | None) -> set[str]:
    """The fields of `data` that the effect reads with no default."""
    if effect is None:
        return set()
    args = effect.args
    templates = [args["url"], args["body"], *(args["headers"] or {}).values()]
    templates += args["json"].templates if args["json"] else ()
    return {
        each.path[1]
        for template in filter(None, templates)
        for each in template.placeholders
        if each.path[0] == "data" and each.path[1:] and "default" not in (each.filter or "")
    }
