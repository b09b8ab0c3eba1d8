import csv

import pytest

from interlock.definition.machine import MachineDefinition
from tests.support.parsing import parse_definition, parse_workflow
from tests.support.shared import SHARED, needs_shared

pytestmark = needs_shared


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_real_workflows_load_as_their_index_says(encoding, newline):
    index = (SHARED / "wild" / "index.tsv").read_text("utf-8").splitlines()
    expected = {row["file"]: row["expect"] for row in csv.DictReader(index, delimiter="\t")}
    found = {}
    for name in expected:
        text = (SHARED / "wild" / name).read_text("utf-8").replace("\n", newline)
        found[name] = "accept" if parse_workflow(text.encode(encoding), name).value else "reject"
    assert found == expected != {}


def test_real_machines_load_without_a_diagnostic():
    files = sorted((SHARED / "machines").glob("*.yaml"))
    parsed = [parse_definition(file.read_bytes(), file.name) for file in files]
    assert {type(each.value) for each in parsed} == {MachineDefinition}
    assert [d for each in parsed for d in each.diagnostics] == []
