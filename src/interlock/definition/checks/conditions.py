"""Finds conditions that are never true or false, or whose result is always the same."""

from interlock.definition.diagnostics import Findings
from interlock.definition.expression import nodes
from interlock.definition.expression.comparison import equal_values
from interlock.definition.names.inference import is_literal
from interlock.definition.names.model import Use
from interlock.definition.roots import BOOLEAN
from interlock.definition.sites import ExpressionSite

_CODE = "not-a-condition"


def check_is_condition(site: ExpressionSite) -> Findings:
    # The parser reports a blank condition.
    if site.position.use is not Use.CONDITION or not site.expression.source.strip():
        return
    for part in nodes.operands(site.expression.tree, "&&", "||", "!"):
        if isinstance(part, nodes.Sequence):
            message = 'only what follows the last ";" counts'
            yield site.finding(part, _CODE, message, "join conditions with && or ||")
        elif not _may_be_boolean(site, part):
            message = "this is never true or false, so it fails whenever it is asked"
            hint = 'compare it with something, as in trigger.text == "go"'
            yield site.failure(part, _CODE, message, hint)


def _may_be_boolean(site: ExpressionSite, node: nodes.Node) -> bool:
    match node:
        case nodes.Constant(None) | nodes.Binary("+") | nodes.Call("min" | "max"):
            return False
    return site.type_of(node) in (None, BOOLEAN)


def check_constant_results(site: ExpressionSite) -> Findings:
    for node in site.expression.nodes:
        match node:
            case nodes.Binary(
                "||",
                nodes.Binary("!=", nodes.Name() as name, nodes.Constant(one)),
                nodes.Binary("!=", same, nodes.Constant(other)),
            ) if name == same and not equal_values(one, other):
                message = "no value equals both, so this is always true"
                yield site.finding(node, _CODE, message, 'for "neither", join the two with &&')
            case nodes.Call("exists", subject) if site.symbol(subject).is_built_in or (
                is_literal(subject) and site.type_of(subject)
            ):
                message = "this always exists, even if it is empty"
                hint = 'compare the name with "", as in trigger.text != ""'
                yield site.finding(node, _CODE, message, hint)
