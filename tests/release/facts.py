"""Facts about an interface: a set of values for each name, one name to a line.

A name or a value that goes is a break. Under `NAME requires` it is the other way round: one more
value breaks those who already use NAME.
"""

from pathlib import Path

RECORDED = Path(__file__).parent / "recorded"
REQUIRES = " requires"


def as_text(facts):
    lines = (f"{name}: {' | '.join(sorted(facts[name]))}" for name in sorted(facts))
    return "".join(line.removesuffix(": ") + "\n" for line in lines)


def from_text(text):
    parts = (line.partition(": ") for line in text.splitlines())
    return {name: set(values.split(" | ")) - {""} for name, _, values in parts}


def file_of(area):
    return RECORDED / f"{area.__name__}.txt"


def breaks(recorded, present):
    found = []
    for name, values in recorded.items():
        if name.endswith(REQUIRES):
            continue
        needs = name + REQUIRES
        if name not in present:
            found.append(f"{name} is gone")
        elif lost := values - present[name]:
            found.append(f"{name} has lost: {', '.join(sorted(lost))}")
        if added := present.get(needs, set()) - recorded.get(needs, set()):
            found.append(f"{name} now requires: {', '.join(sorted(added))}")
    return found
