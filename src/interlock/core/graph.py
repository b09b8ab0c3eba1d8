"""Machines and workflows as Mermaid or DOT. Users' text appears only inside escaped labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from interlock.core.machine import Machine
from interlock.definition.expression import Expression
from interlock.definition.machine import Edge
from interlock.definition.text import shorten
from interlock.definition.workflow import Step, Workflow
from interlock.errors import Invalid

FORMATS = ("mermaid", "dot")
_LONGEST_LINE = 120

Shape = Literal["box", "choice", "end"]
Label = Sequence[str]
# An arrow that has left a node and has yet to arrive.
Loose = tuple[str, str]


@dataclass
class _Picture:
    title: str
    nodes: dict[str, tuple[Label, Shape]] = field(default_factory=dict)
    arrows: list[tuple[str, str, Label]] = field(default_factory=list)

    def add(self, label: Label, shape: Shape, arriving: Sequence[Loose] = ()) -> str:
        node = f"n{len(self.nodes)}"
        self.nodes[node] = (label, shape)
        self.join(arriving, node)
        return node

    def join(self, arriving: Sequence[Loose], node: str) -> None:
        self.arrows += [(source, node, [text] if text else []) for source, text in arriving]


def machine_graph(machine: Machine, format: str = "mermaid") -> str:
    """Raises Invalid for a format that is not in `FORMATS`."""
    picture = _Picture(machine.name)
    nodes = {s: picture.add([s], "end" if s in machine.final else "box") for s in machine.states}
    picture.arrows = [(nodes[e.source], nodes[e.target], _edge_label(e)) for e in machine.edges]
    return _pick(format, _mermaid_states, _dot_states)(picture)


def workflow_graph(workflow: Workflow, format: str = "mermaid") -> str:
    """Raises Invalid for a format that is not in `FORMATS`."""
    picture, trigger = _Picture(workflow.name), workflow.trigger
    label = [f"on {trigger.on}", *([f"if {trigger.filter.source}"] if trigger.filter else [])]
    if loose := _draw_steps(picture, workflow.steps, [(picture.add(label, "end"), "")]):
        picture.add(["end"], "end", loose)
    if workflow.on_failure:
        _draw_steps(picture, workflow.on_failure, [(picture.add(["on_failure"], "end"), "")])
    return _pick(format, _mermaid_flowchart, _dot)(picture)


def _pick(format: str, *writers: Callable[[_Picture], str]) -> Callable[[_Picture], str]:
    if format not in FORMATS:
        raise Invalid(f'a graph is "mermaid" or "dot", not "{format}"', code="unknown_format")
    return writers[FORMATS.index(format)]


def _edge_label(edge: Edge) -> Label:
    lines = [edge.event]
    if edge.actors:
        lines.append(f"by {', '.join(edge.actors)}")
    if edge.requires:
        lines.append(f"approved by {edge.requires.quorum} of {', '.join(edge.requires.approvers)}")
    return [*lines, "with an effect"] if edge.effect else lines


def _draw_steps(picture: _Picture, steps: Sequence[Step], loose: list[Loose]) -> list[Loose]:
    for step in steps:
        if step.for_each is None:
            loose = _draw_if(picture, step, loose, _draw_step)
        elif step.checks_each_item:
            loose = _draw_loop(picture, step, loose)
        else:
            loose = _draw_if(picture, step, loose, _draw_loop)
    return loose


def _draw_if(
    picture: _Picture,
    step: Step,
    loose: list[Loose],
    draw: Callable[[_Picture, Step, list[Loose]], list[Loose]],
) -> list[Loose]:
    if step.condition is None:
        return draw(picture, step, loose)
    choice = picture.add([step.condition.source], "choice", loose)
    return [*draw(picture, step, [(choice, "yes")]), (choice, "no")]


def _draw_loop(picture: _Picture, step: Step, loose: list[Loose]) -> list[Loose]:
    assert step.for_each is not None
    items = step.for_each.source if isinstance(step.for_each, Expression) else step.for_each.value
    head = picture.add([f"for each of {items}"], "choice", loose)
    if step.checks_each_item:
        picture.join(_draw_if(picture, step, [(head, "item")], _draw_step), head)
    else:
        picture.join(_draw_step(picture, step, [(head, "item")]), head)
    return [(head, "done")]


def _draw_step(picture: _Picture, step: Step, loose: list[Loose]) -> list[Loose]:
    node = picture.add([step.name or step.id, _summary(step)], "box", loose)
    if step.action == "stop":
        return []
    if step.action is None:
        return _draw_steps(picture, step.steps, [(node, "")])
    onward = [(node, "approved" if step.action == "request_approval" else "")]
    for key, block in step.blocks.items():
        if block:
            ends = _draw_steps(picture, block, [(node, key)])
            if step.continue_on_error:
                onward += ends
            elif ends:
                picture.add(["not approved"], "end", ends)
    return onward


def _summary(step: Step) -> str:
    keys = {"transition": ("event", "to"), "wait_for": ("on",), "run_workflow": ("workflow",)}
    details = [step.args[key] for key in keys.get(step.action or "", ()) if step.args[key]]
    return " ".join([step.action or "group", *details])


def _mermaid_states(picture: _Picture) -> str:
    lines = [f'state "{_mermaid_text(label)}" as {n}' for n, (label, _) in picture.nodes.items()]
    lines.append("[*] --> n0")
    lines += [f"{a} --> {b}: {_mermaid_text(label)}" for a, b, label in picture.arrows]
    lines += [f"{node} --> [*]" for node, (_, shape) in picture.nodes.items() if shape == "end"]
    return _document("stateDiagram-v2", lines)


def _mermaid_flowchart(picture: _Picture) -> str:
    brackets = {"box": '["%s"]', "choice": '{"%s"}', "end": '(["%s"])'}
    lines = [
        n + brackets[shape] % _mermaid_text(text) for n, (text, shape) in picture.nodes.items()
    ]
    for source, target, label in picture.arrows:
        text = f'|"{_mermaid_text(label)}"|' if label else ""
        lines.append(f"{source} -->{text} {target}")
    return _document("flowchart TD", lines)


def _dot_states(picture: _Picture) -> str:
    return _dot(picture, ["rankdir=LR;", "start [shape=point];", "start -> n0;"])


def _dot(picture: _Picture, first: Sequence[str] = ()) -> str:
    shapes = {"box": "shape=box", "choice": "shape=diamond", "end": "shape=box, peripheries=2"}
    lines = [*first]
    lines += [f"{n} [label={_dot_text(t)}, {shapes[s]}];" for n, (t, s) in picture.nodes.items()]
    lines += [f"{a} -> {b} [label={_dot_text(label)}];" for a, b, label in picture.arrows]
    return _document(f"digraph {_dot_text([picture.title])} {{", lines) + "}\n"


def _document(heading: str, lines: Sequence[str]) -> str:
    return "\n    ".join([heading, *lines]) + "\n"


def _mermaid_text(label: Label) -> str:
    def escaped(letter: str) -> str:
        return letter if letter.isalnum() or letter in " _-.,@=!/+'" else f"#{ord(letter)};"

    # Mermaid reads "direction LR" as a statement wherever on a line it stands.
    text = "<br>".join("".join(map(escaped, _one_line(line))) for line in label)
    return text.replace("direction ", "direction#32;") or " "


def _dot_text(label: Label) -> str:
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(_one_line(line).translate(escapes) for line in label) + '"'


def _one_line(text: str) -> str:
    line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return shorten(line, _LONGEST_LINE)
