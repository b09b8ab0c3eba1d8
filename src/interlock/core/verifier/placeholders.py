"""The arcs on which a step fails with `missing_value`, before it has done anything."""

from interlock.core.verifier.flow import Point
from interlock.core.verifier.logic import ALWAYS, Formula, all_of, negate
from interlock.core.verifier.names import Name, Place
from interlock.core.verifier.visit import Visit
from interlock.definition.roots import ROOTS
from interlock.definition.template import JsonTemplate, Placeholder, Template


def draw_rendering(visit: Visit, at: Point, written: Template | JsonTemplate | None) -> Point:
    """Draw the failures, and return the point at which every placeholder has had a value."""
    if written is None:
        return at
    templates = written.templates if isinstance(written, JsonTemplate) else (written,)
    needed = {
        each.name: each
        for template in templates
        for each in template.placeholders
        if each.path[0] in ROOTS and not each.has_default
    }
    filled = []
    for name, placeholder in needed.items():
        present = _is_present(visit, placeholder)
        missing = ALWAYS if present is None else negate(present)
        visit.fail(at, missing, f"finds no value for {name}", incidental=True)
        filled.append(present or ALWAYS)
    when = all_of(*filled)
    return (
        at if when is ALWAYS else visit.flow.arc(at, visit.flow.point(), when=when, incidental=True)
    )


def _is_present(visit: Visit, placeholder: Placeholder) -> Formula | None:
    """Where the placeholder has a value. None means that this is not tracked."""
    names, place = visit.names, visit.place
    name = names.name(placeholder.path, place)
    if _is_always_there(visit, name, place):
        return ALWAYS
    if name.path[0] == "steps" and (flag := names.tracked(name, place)):
        return flag.among([False, True])
    if name.path[0] == "entity" or (unknown := names.value(name)).assumes_type:
        return None
    return unknown.is_present()


def _is_always_there(visit: Visit, name: Name, place: Place) -> bool:
    root, *keys = name.path
    if root in ROOTS and (fields := ROOTS[root].fields):
        is_set = {"entity": place.entity is not None, "error": place.in_on_failure}.get(root, True)
        return is_set and keys in ([], *([key] for key in fields))
    # No run starts without the parts of its entity's id.
    own = place.run.workflow.entity
    parts = own.id.placeholders if own else ()
    return any(visit.names.name(each.path, place) == name for each in parts if not each.filter)
