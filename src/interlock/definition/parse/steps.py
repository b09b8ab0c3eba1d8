"""Lists of steps, at any depth."""

from typing import Any

from interlock.definition.actions import BUILT_IN_ACTIONS, RUN_WORKFLOW, SET
from interlock.definition.document import List, MapReader, Node, Scalar, quoted
from interlock.definition.expression import Expression, nodes
from interlock.definition.fields import ActionSpec, Kind
from interlock.definition.parse.action_rules import Written, check_action, fields_of
from interlock.definition.parse.args import check_groups, declared_spans, parse_args
from interlock.definition.parse.context import Context
from interlock.definition.parse.embedded import parse_condition, parse_expression, parse_json
from interlock.definition.parse.entity import parse_step_entity
from interlock.definition.parse.expression_types import LIST, type_of
from interlock.definition.parse.http import parse_retry, parse_timeout
from interlock.definition.parse.names import Scope, WorkflowVocabulary
from interlock.definition.parse.variables import check_loop_condition, check_set
from interlock.definition.template import JsonTemplate, Template
from interlock.definition.workflow import Retry, Step, reads_any

_COMMON_KEYS = (
    "id",
    "name",
    "if",
    "timeout_secs",
    "for_each",
    "parallel",
    "retry",
    "continue_on_error",
    "entity",
    "action",
    "steps",
)


class StepParser:
    def __init__(self, context: Context, vocabulary: WorkflowVocabulary) -> None:
        self._context = context
        self._vocabulary = vocabulary

    def block(
        self, owner: MapReader, key: str, scope: Scope, *, required: bool = False
    ) -> tuple[Step, ...]:
        items = owner.items(key, required=required)
        if items == [] and required:
            span = owner.entries[key].value.span
            self._context.error(span, "empty-value", f"{quoted(key)} is empty", "add a step")
        steps = tuple(step for item in items or () if (step := self._step(item, scope)))
        if (
            len(steps) < len(items or ())
            or (items is None and key in owner)
            or (required and not items)
        ):
            self._context.intact = False
        return steps

    def _step(self, node: Node, outer: Scope) -> Step | None:
        context = self._context
        fields = context.map(node, "a step")
        if fields is None:
            return None
        step_id = fields.text("id", required=True)
        well_formed = check_groups(fields, exactly_one=(("action", "steps"),))
        spec = self._spec(fields)
        is_group = "action" not in fields and "steps" in fields

        scope = outer.afresh()
        for_each = self._for_each(fields, scope)
        if "for_each" in fields:
            within = self._vocabulary.outline.within.get(step_id or "", set())
            self._vocabulary.begun |= within
            self._vocabulary.repeated |= within
        inner = scope.but(in_loop=outer.in_loop or "for_each" in fields)
        entity = None if is_group else parse_step_entity(context, fields, inner)
        scope = inner.but(has_entity=outer.has_entity or "entity" in fields)
        asked = scope.afresh()
        condition = self._condition(fields, asked, step_id or "")
        # What a `set` reads of its own variables is for `check_set` to judge.
        self._vocabulary.begun.add(step_id or "")
        args = self._args(spec, fields, scope) if spec else {}
        steps = self._group(fields, inner) if is_group else ()
        # From here on the step has an output: its own `on_denied` reads it, for one.
        self._vocabulary.finished.add(step_id or "")
        for key, field in spec.fields.items() if spec else ():
            if field.kind is Kind.STEPS:
                args[key] = self.block(fields, key, inner, required=field.required)

        step = Step(
            step_id or "",
            spec,
            args,
            steps,
            name=fields.text("name"),
            condition=condition,
            for_each=for_each,
            parallel=self._parallel(fields, spec),
            retry=self._retry(fields, spec),
            continue_on_error=fields.boolean("continue_on_error"),
            timeout_secs=self._timeout(fields, spec),
            entity=entity,
            condition_reads=frozenset(asked.reads),
            reads=frozenset(scope.reads | asked.reads),
            spans=declared_spans(fields, spec.fields if spec else {}),
        )
        check_loop_condition(context, step, fields, self._vocabulary)
        if spec is SET:
            check_set(context, step, fields, self._vocabulary, inner.in_loop)
        return step if step_id is not None and well_formed and (spec or is_group) else None

    def _spec(self, fields: MapReader) -> ActionSpec | None:
        name = fields.text("action")
        if name is None:
            return None
        spec = self._vocabulary.outline.action(name)
        if spec is None:
            span, hint = fields.spans["action"], self._context.suggest(name, BUILT_IN_ACTIONS)
            self._context.error(span, "unknown-action", f"there is no action {quoted(name)}", hint)
        return spec

    def _condition(self, fields: MapReader, scope: Scope, step_id: str) -> Expression | None:
        node = fields.node("if")
        if node is None:
            return None
        # What it reads of its own loop's steps is for `check_loop_condition` to judge.
        finished = self._vocabulary.finished
        if "for_each" in fields:
            self._vocabulary.finished = finished | self._vocabulary.outline.within.get(
                step_id, set()
            )
        condition = parse_condition(self._context, node, '"if"', scope)
        self._vocabulary.finished = finished
        self._context.intact &= condition is not None
        return condition

    def _for_each(self, fields: MapReader, scope: Scope) -> Expression | JsonTemplate | None:
        node = fields.node("for_each")
        if node is None:
            return None
        if isinstance(node, List) or (isinstance(node, Scalar) and _is_one_placeholder(node.text)):
            self._check_length(node)
            if isinstance(node, Scalar) and (whole := Template(node.text).whole):
                self._check_is_list(node, nodes.Name(whole.path, start=0, end=0))
            return parse_json(self._context, node, scope)
        expression = None
        if isinstance(node, Scalar) and node.type == "text":
            expression = parse_expression(self._context, node, '"for_each"', scope)
            if expression:
                self._check_is_list(node, expression.tree)
        else:
            hint = "write [a, b], or a name such as payload.items"
            self._context.wrong_type(node, '"for_each"', "a list or an expression", hint)
        self._context.intact &= expression is not None
        return expression

    def _check_is_list(self, written: Scalar, tree: nodes.Node) -> None:
        found = type_of(tree, self._vocabulary)
        if found not in (None, LIST):
            message = f'"for_each" needs a list, and {quoted(written.text)} is always {found}'
            hint = (
                'read a body\'s list from payload, as in payload.items; give an input "type: list"'
            )
            self._context.forbid(written.span, "wrong-type", message, hint)

    def _check_length(self, node: Node) -> None:
        most = self._context.limits.loop_items
        if isinstance(node, List) and len(node.items) > most:
            message = f'"for_each" has more than the limit of {most:,} items (loop_items)'
            self._context.error(node.span, "too-many-items", message, "split the list")

    def _args(self, spec: ActionSpec, written: MapReader, scope: Scope) -> dict[str, Any]:
        context = self._context
        fields = written.called(f"{_an(spec.name)} step")
        fields.check_keys((*spec.fields, *_COMMON_KEYS))
        check_groups(fields, at_most_one=spec.at_most_one)
        context.intact &= check_groups(fields, exactly_one=spec.exactly_one)
        args = parse_args(
            context, fields, fields_of(spec, fields), scope.but(has_secrets=spec.outside)
        )
        trigger = self._vocabulary.trigger
        check_action(spec, Written(context, fields, args, trigger, scope.has_entity))
        if spec.outside and reads_any(scope.reads, "secrets"):
            self._check_hosts(spec, fields, args)
        return args

    def _check_hosts(self, spec: ActionSpec, fields: MapReader, args: dict[str, Any]) -> None:
        for key, field in spec.fields.items():
            if field.kind is Kind.URL and key in fields and args[key] and args[key].picks_host:
                message = "this step sends a secret, so a placeholder cannot pick its host"
                hint = 'write the host out, up to the first "/" after it'
                self._context.error(fields.spans[key], "secret-host", message, hint)

    def _group(self, written: MapReader, scope: Scope) -> tuple[Step, ...]:
        fields = written.called("a group")
        fields.check_keys(_COMMON_KEYS)
        if "entity" in fields:
            hint = "give it to the steps inside, or to the workflow"
            span = fields.key_span("entity")
            self._context.error(span, "misplaced-key", 'a group has no "entity"', hint)
            self._context.intact = False
        return self.block(fields, "steps", scope, required=True)

    def _parallel(self, fields: MapReader, spec: ActionSpec | None) -> int:
        if "parallel" in fields and ("for_each" not in fields or _is_inside(fields, spec)):
            message = '"parallel" is only for a "for_each" of an outside call'
            self._context.error(fields.key_span("parallel"), "misplaced-key", message, "remove it")
            return 1
        return fields.integer("parallel", 1) or 1

    def _timeout(self, fields: MapReader, spec: ActionSpec | None) -> int | None:
        if not _is_inside(fields, spec):
            return parse_timeout(self._context, fields)
        if "timeout_secs" in fields and spec in (None, RUN_WORKFLOW):
            message = '"timeout_secs" limits an outside call, and would not limit this step'
            hint = "give it to each outside call"
            self._context.forbid(fields.key_span("timeout_secs"), "ignored-key", message, hint)
        return fields.integer("timeout_secs")

    def _retry(self, fields: MapReader, spec: ActionSpec | None) -> Retry | None:
        if "retry" in fields and _is_inside(fields, spec):
            message = 'only outside calls are tried again, so "retry" does nothing here'
            self._context.warn(fields.key_span("retry"), "ignored-key", message, "remove it")
        return parse_retry(self._context, fields)


def _is_inside(fields: MapReader, spec: ActionSpec | None) -> bool:
    """An unknown action gets the benefit of the doubt."""
    return not spec.outside if spec else "steps" in fields


def _is_one_placeholder(text: str) -> bool:
    placeholders = Template(text).placeholders
    return len(placeholders) == 1 and (placeholders[0].start, placeholders[0].end) == (0, len(text))


def _an(word: str) -> str:
    return f"an {word}" if word.startswith(tuple("aeiou")) else f"a {word}"
