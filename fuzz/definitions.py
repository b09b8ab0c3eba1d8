"""Any file gives a workflow, a machine or scenarios, or else an error at a real place.

What parses is also verified and drawn.
"""

from pathlib import Path

from interlock.actions.registry import BUILT_IN_NAMES, Actions
from interlock.core.diagrams import machine_graph, workflow_graph
from interlock.core.machine import Machine
from interlock.core.project import read_project
from interlock.definition.diagnostics import Diagnostic, errors_in
from interlock.definition.document.source import Source
from interlock.definition.report import render_diagnostic
from interlock.definition.triggers import TRIGGERS
from interlock.formats.jsontext import compact_json
from interlock.scenarios.parse import parse_scenarios

_ROOT = Path(__file__).parents[1]
_FILES = [*_ROOT.glob("examples/**/*.yaml"), *_ROOT.glob("tests/definition/cases/*.yaml")]
_ORDER = Machine.parse("""\
machine: order
initial: initiated
transitions:
  pay: {from: initiated, to: paid}
  deliver: {from: paid, to: delivered, requires: {approval: finance}}
""")

SEEDS = [file.read_bytes() for file in sorted(_FILES)]
WORDS = [
    *BUILT_IN_NAMES,
    *TRIGGERS,
    *(f"{key}: " for spec in Actions().catalog.built_in_specs() for key in spec.fields),
    *("&a ", "*a", "<<: ", "!!str ", "? ", "|\n", "---\n", "null", "[]", "{}", "{{", "}}", "\\u"),
    *("\r", "\t", "\u00a0", "\u2028", "\ufeff", "“", "："),
]


def check(data: bytes) -> None:
    project = read_project({"file": data}, Actions().catalog)
    machines = list(project.machines.values())
    project.machines.setdefault(_ORDER.name, _ORDER)
    found = project.check()
    workflows = [parsed.value for parsed in project.workflows.values() if parsed.value]
    assert machines or workflows or errors_in(found)
    for notation in ("mermaid", "dot"):
        assert all(machine_graph(each, notation) for each in machines)
        assert all(workflow_graph(each, notation) for each in workflows)
    if b"expect" in data or b"scenarios" in data:
        scenarios = parse_scenarios(data, "file")
        assert scenarios.value or errors_in(scenarios.diagnostics)
        found += scenarios.diagnostics
    for diagnostic in found:
        _check_diagnostic(diagnostic, project.sources.get("file"))


def _check_diagnostic(diagnostic: Diagnostic, source: str | None) -> None:
    assert "\x1b" not in render_diagnostic(diagnostic, source)
    # A message is stored and sent, so it holds no NUL and no half of a surrogate pair.
    assert "\0" not in diagnostic.message + (diagnostic.hint or "")
    compact_json(diagnostic.to_json())
    if source is not None:
        line = Source(source).line(diagnostic.span.line)
        assert line is not None
        assert 1 <= diagnostic.span.column <= len(line) + 1
