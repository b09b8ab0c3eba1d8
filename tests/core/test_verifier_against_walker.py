"""On random workflows, the verifier says exactly what following every path says."""

import os
from itertools import product

from interlock.core.inputs import inputs_from
from interlock.core.verifier import verify
from interlock.definition.workflow import walk
from tests.core.path_walker import TooManyPaths, Walker
from tests.support.random_workflows import ABSENT, LISTS, MACHINE, SUBJECTS, Writer, without_absent

# For a longer search, set this to as many seeds as there is time for.
SEEDS = int(os.environ.get("VERIFIER_SEEDS", "220"))
# A few workflows have more paths than all the others together, and are passed over.
MOST_MOVES = 1200


def starts(workflow):
    fields = {name: subject.values for name, subject in SUBJECTS.items()}
    fields["items"] = [*LISTS, ABSENT]
    read = {path[1] for path in workflow.reads if path[0] in ("trigger", "payload", "inputs")}
    used = {name: values for name, values in fields.items() if name in read}
    for case in product(*used.values()):
        payload = without_absent(dict(zip(used, case, strict=True), id="e"))
        yield {"trigger": {}, "payload": payload, "inputs": inputs_from(workflow.inputs, payload)}


def judged(seed):
    """The workflow's verdicts by the verifier and by the walker, and the steps that each runs."""
    workflow = Writer(seed).workflow()
    callees = {"callee": Writer(f"callee {seed}", is_callee=True).workflow()}
    walker = Walker(MACHINE, workflow, callees, MOST_MOVES)
    verdicts = walker.verdicts(starts(workflow))
    steps = workflow.all_steps.values()
    by_span = {span: step for step in steps for span in step.spans.values()}
    found = [(by_span[d.span], d.code) for d in verify(workflow, {"door": MACHINE}, callees.get)]
    idle = {inner.id for step, code in found if code == "never-runs" for inner in walk([step])}
    handlers = {step.id for step in walk(workflow.on_failure)}
    if not handlers & (walker.began | idle):
        idle |= handlers  # Nothing is said of an on_failure that no path enters.
    runs = {step.id for step in steps if step.action and step.id not in idle}
    said = {(step.id, code) for step, code in found if code != "never-runs"}
    return (said, runs), (verdicts, walker.began)


def assert_agreement(seeds):
    codes, walked = set(), 0
    for seed in seeds:
        try:
            by_verifier, by_walker = judged(seed)
        except TooManyPaths:
            continue
        walked += 1
        assert by_verifier == by_walker, f"seed {seed}"
        codes |= {code for _, code in by_walker[0]}
    assert walked > len(seeds) * 0.6
    assert codes == {"illegal-transition", "never-legal", "approval-missing", "may-be-refused"}


def test_verifier_reports_exactly_what_a_walk_of_every_path_finds():
    assert_agreement(range(SEEDS))


def test_verifier_stays_exact_when_it_must_approximate_and_search_back(monkeypatch):
    monkeypatch.setattr("interlock.core.verifier.fixpoint.EXACT_WORK", 0)
    monkeypatch.setattr("interlock.core.verifier.fixpoint._LARGEST_APPROXIMATE_SET", 4)
    assert_agreement(range(SEEDS, SEEDS * 5 // 4))
