"""The warning for an emoji that no app may ever send."""

from interlock.definition import emoji
from interlock.definition.document import Node, Scalar, quoted
from interlock.definition.parse.context import Context


def check_emoji(context: Context, node: Node | None) -> None:
    if context.stored or not isinstance(node, Scalar):
        return
    name = node.text.strip()
    # A blank, a placeholder and a list with commas are judged elsewhere.
    if not name or "{{" in name or "," in name or emoji.is_known(name):
        return
    near = context.nearest(name.strip(":"), emoji.names_like(name))
    hint = f"did you mean {quoted(near)} ({emoji.to_glyph(near)})?" if near else "paste one glyph"
    message = f"{quoted(name)} is no standard emoji, so it works only if it is a custom one"
    context.warn(node.span, "unknown-emoji", message, hint)
