"""Follows private text through a workflow: the values that it is made of, and made into."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from interlock.definition.scope import canonical_path
from interlock.definition.workflow import Path, Step, Workflow, reads_any

# What a step's output says of how it went, and nothing of what it carried.
PUBLIC_OUTPUTS = frozenset(
    {"added", "approved", "count", "failed", "ok", "run_id", "sent", "status", "timed_out"}
)
# Of the steps that speak, these give back something that was said, not only where it went.
_HEARING = ("wait_for", "set_channel_topic", "run_workflow")
_TEXT_FIELDS = ("text", "topic", "emoji", "inputs")


@dataclass(frozen=True, slots=True)
class Spread:
    # The steps whose input, output or error may hold private text.
    steps: frozenset[str] = frozenset()
    # Those of them that are given it.
    readers: frozenset[str] = frozenset()
    values: frozenset[Path] = frozenset()

    def touches(self, paths: Iterable[Path]) -> bool:
        return any(_holds(self.values, path) for path in paths)


def spread(workflow: Workflow, private: Collection[str], given: Collection[Path] = ()) -> Spread:
    """`private` are the steps that say or hear something in private; `given` came in so."""
    if not private and not given:
        return Spread()
    lists = dict(_lists_of(workflow, (*workflow.steps, *workflow.on_failure), frozenset()))
    reads = {id: _through_items(step.reads, lists[id]) for id, step in workflow.all_steps.items()}
    steps, readers, values = set(private), set[str](), set(given)
    for step in (workflow.all_steps[each] for each in private):
        values |= {("steps", step.id)} if step.action in _HEARING else set()
        for field in _TEXT_FIELDS:
            quoted = _through_items(_reads(workflow, step.args.get(field)), lists[step.id])
            values |= _sources(workflow, quoted, reads)
    size = -1
    while size < (size := len(steps) + len(values)):
        for step in workflow.all_steps.values():
            made = _made_by(step)
            takes = any(_holds(values, path) for path in reads[step.id])
            if takes:
                readers.add(step.id)
            if takes or not values.isdisjoint(made):
                steps.add(step.id)
            if takes and (_carries_data(step) or step.action in _HEARING):
                values |= made
    return Spread(frozenset(steps), frozenset(readers), frozenset(values))


def _lists_of(
    workflow: Workflow, steps: Iterable[Step], outer: frozenset[Path]
) -> Iterator[tuple[str, frozenset[Path]]]:
    """For each step, what the lists that its items come from are made of."""
    for step in steps:
        listed = outer | _reads(workflow, step.for_each)
        yield step.id, listed
        for block in step.blocks.values():
            yield from _lists_of(workflow, block, listed)


def _reads(workflow: Workflow, field: object) -> frozenset[Path]:
    paths: Iterable[Path] = getattr(field, "reads", ())
    return frozenset(canonical_path(path, workflow.all_steps) for path in paths)


def _through_items(paths: frozenset[Path], listed: frozenset[Path]) -> frozenset[Path]:
    return paths | listed if reads_any(paths, "item") else paths


def _sources(
    workflow: Workflow, quoted: Iterable[Path], reads: Mapping[str, frozenset[Path]]
) -> set[Path]:
    """The variables and outputs that a text quotes, and those that the variables were made of."""
    found: set[Path] = set()
    pending = list(quoted)
    while pending:
        path = pending.pop()
        for step in filter(_carries_data, workflow.all_steps.values()):
            for made in (each for each in _made_by(step) - found if _holds([each], path)):
                found.add(made)
                pending += reads[step.id] - step.condition_reads if step.action == "set" else ()
    return found


def _carries_data(step: Step) -> bool:
    """Whether its output may hold what it was given, or what nobody else has been shown."""
    if step.action == "wait_for":
        return bool(step.args["on"] == "webhook")
    return step.action in ("set", "run_workflow") or bool(step.spec and step.spec.outside)


def _made_by(step: Step) -> set[Path]:
    made: set[Path] = {("steps", step.id)}
    if step.action == "set":
        given = step.args["values"].value if step.args["values"] else {}
        names = [*given, *(step.args["compute"] or ())]
        made |= {("vars",) if "{{" in name else ("vars", name) for name in names}
    return made


def _holds(values: Iterable[Path], path: Path) -> bool:
    if path[0] == "steps" and len(path) > 3 and path[3] in PUBLIC_OUTPUTS:
        return False
    return any(path[: len(value)] == value[: len(path)] for value in values)
