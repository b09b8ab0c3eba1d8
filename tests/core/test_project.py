import pytest

from interlock.core.project import read_project

ORDER = """
machine: order
initial: new
transitions: {pay: {from: new, to: paid}, cancel: {from: new, to: canceled}}
"""


def workflow(trigger="on: manual", more=""):
    return f"name: W\ntrigger: {{{trigger}}}\nsteps: [{{id: a, action: stop}}]\n{more}"


def warnings(*files):
    found = read_project({f"{at}.yaml": text for at, text in enumerate(files)}).check()
    assert all(each.level == "warning" for each in found)
    return [each.code for each in found]


def test_one_name_twice_is_pointed_out_within_a_channel():
    assert warnings(workflow(), workflow(more="channel: General")) == ["duplicate-workflow"]
    assert warnings(workflow(), workflow(more="channel: ops")) == []


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("to: paid, event: cancel", ["never-fires"]),
        ("from: paid", ["never-fires"]),
        ("to: [paid, canceled], event: cancel", []),
        ("to: new, event: created", []),
        ('filter: trigger_to == "Paid"', ["unknown-state"]),
        ('filter: trigger.event == "paid"', ["unknown-event"]),
        ('filter: trigger.from == "" && trigger.event == "created"', []),
    ],
)
def test_a_change_that_cannot_happen_is_pointed_out(fields, expected):
    assert warnings(ORDER, workflow(f"on: entity_changed, machine: order, {fields}")) == expected
