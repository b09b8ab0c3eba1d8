"""Follows private text through a workflow: the values that it is made of, and made into."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from interlock.definition.control import lower
from interlock.definition.headers import is_credential
from interlock.definition.scope import canonical_path
from interlock.definition.template import JsonTemplate, Template
from interlock.definition.workflow import Path, Step, Workflow, reads_any, walk

# What a step's output says of how it went, and nothing of what it carried.
PUBLIC_OUTPUTS = frozenset(
    {"added", "approved", "count", "failed", "ok", "run_id", "sent", "status", "timed_out"}
)
# All that a request or a caller gave a run. `inputs.x` and `trigger.x` are spelt `payload.x` here.
EVENT: frozenset[Path] = frozenset({("payload",), ("headers",)})
_NEVER_GIVEN = ("author", "author_name", "channel_id", "timestamp")
_KEY_LIKE = re.compile(r"key\b|auth\b|password|session", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Spread:
    # The steps whose input, output or error may hold private text.
    steps: frozenset[str] = frozenset()
    # Those of them that are given it.
    readers: frozenset[str] = frozenset()
    # Those whose `if`, list or entity reads it, which a note or an error may then quote.
    askers: frozenset[str] = frozenset()
    values: frozenset[Path] = frozenset()
    # The names that private text is made of, as exactly as they are written.
    quoted: frozenset[Path] = frozenset()

    def touches(self, paths: Iterable[Path]) -> bool:
        return any(_holds(self.values, path) for path in paths)


def spread(
    workflow: Workflow,
    private: Collection[str],
    given: Collection[Path] = (),
    opened: Collection[Path] = (),
) -> Spread:
    """Private are the values `given`, credentials, and what the steps `private` say or hear.

    `opened` are the parts of the event that the reader can find elsewhere.
    """
    steps = workflow.all_steps
    if not (private or given or any(map(credentials_of, steps.values()))):
        return Spread()
    nodes = lower(workflow).nodes
    opened = {*opened, *_entity_ids(workflow)}

    def reads(step: Step, *fields: object) -> set[Path]:
        paths = _reads(workflow, fields)
        if reads_any(paths, "item"):
            paths |= _reads(workflow, [loop.step.for_each for loop in nodes[step.id].loops])
        return {path for path in paths if not any(path[: len(o)] == o for o in opened)}

    taken = {id: reads(step, _without_credentials(step)) for id, step in steps.items()}
    quoted = set(given).union(
        *(reads(step, credentials_of(step)) for step in steps.values()),
        *(reads(steps[id], said_by(steps[id])) for id in private),
    )
    values = {*given, *_sources(workflow, quoted, taken)}
    values |= {("steps", id) for id in private if steps[id].traits.returns_content}
    values |= {("steps", id, "output", "error") for id in private}
    readers, size = set[str](), -1
    while size < (size := len(readers)):
        for step in steps.values():
            if any(_holds(values, path) for path in taken[step.id]):
                readers.add(step.id)
                if _carries_data(step) or step.traits.returns_content:
                    values |= _made_by(step)
    makers = {id for id, step in steps.items() if not values.isdisjoint(_made_by(step))}
    askers = (
        id
        for id, step in steps.items()
        for path in reads(step, step.condition, step.for_each, step.entity and step.entity.id)
        if _holds(values, path)
    )
    held = frozenset({*private, *readers, *makers})
    return Spread(held, frozenset(readers), frozenset(askers), frozenset(values), frozenset(quoted))


def said_by(step: Step) -> object:
    return step.args.get(step.traits.content_field or "")


def credentials_of(step: Step) -> dict[str, Template]:
    """The headers that hold one. A stored secret is left out of the trace already."""
    headers = step.args.get("headers")
    return {
        name: text
        for name, text in (headers.items() if isinstance(headers, Mapping) else ())
        if is_credential(name) or _KEY_LIKE.search(name)
        if isinstance(text, Template) and {path[0] for path in text.reads} != {"secrets"}
    }


def shown_whole(workflow: Workflow, field: object) -> set[Path]:
    """The parts of the event that a field gives away. A filter may keep some of one back."""
    templates = field.templates if isinstance(field, JsonTemplate) else [field]
    paths = (
        _spelt(workflow, each.path)
        for template in templates
        if isinstance(template, Template)
        for each in template.placeholders
        if each.filter is None
    )
    return {path for path in paths if path[:1] in EVENT}


def returned_by(step: str, quoted: Iterable[Path]) -> set[Path]:
    """The variables that a caller quotes of the run that its `step` calls."""
    read = (path for path in quoted if _holds([("steps", step)], path))
    return {path[3:] if path[3:4] == ("vars",) else ("vars",) for path in read}


def _entity_ids(workflow: Workflow) -> set[Path]:
    named = (workflow.entity, *(step.entity for step in workflow.all_steps.values()))
    return {path for entity in named if entity for path in shown_whole(workflow, entity.id)}


def _without_credentials(step: Step) -> Mapping[str, object]:
    """A credential is hidden by itself, and the reply that it earns is not made of it."""
    if not (hidden := credentials_of(step)):
        return step.args
    others = [text for name, text in step.args["headers"].items() if name not in hidden]
    return {**step.args, "headers": others}


def _reads(workflow: Workflow, field: object) -> set[Path]:
    """Of a parsed field or a collection of them, but not of the steps inside one."""
    if isinstance(field, Mapping | list | tuple):
        parts = field.values() if isinstance(field, Mapping) else field
        return {path for part in parts for path in _reads(workflow, part)}
    if isinstance(field, Step) or not (paths := getattr(field, "reads", ())):
        return set()
    found = {_spelt(workflow, path) for path in paths}
    # A group's `error` is that of a step inside it.
    groups = (s for s in workflow.all_steps.values() if s.steps and _reads_from(s.id, found))
    return found | {("steps", each.id) for group in groups for each in walk(group.steps)}


def _reads_from(step: str, paths: Iterable[Path]) -> bool:
    return any(_holds([("steps", step)], path) for path in paths)


def _spelt(workflow: Workflow, path: Path) -> Path:
    root, *rest = path = canonical_path(path, workflow.all_steps)
    if root == "headers":
        return (root, *(name.lower().replace("-", "_") for name in rest))
    own = (*workflow.trigger.spec.variables, *_NEVER_GIVEN)
    is_given = root == "inputs" or (root == "trigger" and rest and rest[0] not in own)
    return ("payload", *rest) if is_given else path


def _sources(workflow: Workflow, quoted: set[Path], taken: Mapping[str, set[Path]]) -> set[Path]:
    """The values that hold what is `quoted`. Adds to that what its variables were made of."""
    found: set[Path] = set()
    makers = [
        step
        for step in workflow.all_steps.values()
        if _carries_data(step) or step.traits.asks_approval
    ]
    size = -1
    while size < (size := len(found)):
        for step in makers:
            if made := {each for each in _made_by(step) if any(_holds([each], p) for p in quoted)}:
                found |= made
                quoted |= taken[step.id] if step.traits.sets_variables else set()
    return found | {path for path in quoted if path[:1] in EVENT}


def _carries_data(step: Step) -> bool:
    """Whether its output may hold what it was given, or what nobody else has been shown."""
    if step.traits.awaits_event:
        return bool(step.args["on"] == "webhook")
    return (
        step.traits.sets_variables
        or step.traits.calls_workflow
        or bool(step.spec and step.spec.outside)
    )


def _made_by(step: Step) -> set[Path]:
    if step.traits.asks_approval:
        return {("steps", step.id, "output", name) for name in ("note", "results")}
    variables = (("vars",) if "{{" in name else ("vars", name) for name in step.variables)
    return {("steps", step.id), *variables}


def _holds(values: Iterable[Path], path: Path) -> bool:
    if path[0] == "steps" and len(path) > 3 and path[3] in PUBLIC_OUTPUTS:
        return False
    return any(path[: len(value)] == value[: len(path)] for value in values)
