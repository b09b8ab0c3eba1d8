"""`python -m tests.release.record_interface` records additions. It refuses to record a break."""

import sys

from tests.release.facts import as_text, breaks, file_of, from_text
from tests.release.interface import AREAS


def main():
    broken = []
    for area in AREAS:
        file, present = file_of(area), area()
        recorded = from_text(file.read_text(encoding="utf-8")) if file.exists() else {}
        if found := breaks(recorded, present):
            broken += [f"{file.name}: {each}" for each in found]
        else:
            file.parent.mkdir(exist_ok=True)
            file.write_text(as_text(present), encoding="utf-8")
    if broken:
        sys.exit("\n".join([*broken, "If nobody can depend on one, edit its line by hand."]))


if __name__ == "__main__":
    main()
