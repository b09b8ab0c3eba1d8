import json
import re

import pytest

from interlock.core.diagrams import machine_graph, workflow_graph
from interlock.core.machine import Machine
from interlock.errors import Invalid
from tests.support.parsing import parse_workflow

ORDER = Machine.parse("""
machine: order
initial: new
final: [paid]
transitions:
  pay: {from: new, to: paid, actors: [customer]}
""")


def workflow(*steps):
    document = {"name": 'A "name"', "trigger": {"on": "webhook"}, "steps": steps}
    return parse_workflow(json.dumps(document)).unwrap()


def test_a_machine_is_drawn_with_its_start_its_ends_and_its_guards():
    assert [line.strip() for line in machine_graph(ORDER, "mermaid").splitlines()] == [
        "stateDiagram-v2",
        'state "new" as n0',
        'state "paid" as n1',
        "[*] --> n0",
        "n0 --> n1: pay<br>by customer",
        "n1 --> [*]",
    ]
    assert 'n0 -> n1 [label="pay\\nby customer"];' in machine_graph(ORDER, "dot")


def test_a_workflow_is_drawn_with_its_branches_and_loops():
    tell = {"id": "tell", "for_each": "payload.all", "action": "send_message", "text": "hi"}
    graph = workflow_graph(workflow({"id": "quit", "if": "payload.x", "action": "stop"}, tell))
    assert [line.strip() for line in graph.splitlines() if "-->" in line] == [
        "n0 --> n1",
        'n1 -->|"yes"| n2',
        'n1 -->|"no"| n3',
        'n3 -->|"item"| n4',
        "n4 --> n3",
        'n3 -->|"done"| n5',
    ]


def test_users_text_cannot_leave_its_label():
    name = 'x"]; click n0 <script>%%{init}\n`a` --> b \\'
    flow = workflow({"id": "a", "name": name, "action": "send_message", "text": "hi"})
    [node] = [line for line in workflow_graph(flow, "mermaid").splitlines() if "click" in line]
    assert re.fullmatch(r' +n1\["([\w -]|#\d+;)+<br>send_message"\]', node)
    outside_strings = re.sub(r'"([^"\\\n]|\\.)*"', "", workflow_graph(flow, "dot"))
    assert not re.search(r'click|name|"', outside_strings)


def test_an_unknown_format_is_refused():
    with pytest.raises(Invalid, match="svg"):
        machine_graph(ORDER, "svg")
