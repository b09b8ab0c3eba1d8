"""What was released keeps working: recorded/ holds the public interface."""

import pytest

from tests.release.facts import as_text, breaks, file_of, from_text
from tests.release.interface import AREAS


@pytest.mark.parametrize("area", AREAS, ids=lambda area: area.__name__)
def test_the_interface_keeps_all_that_is_recorded_and_all_of_it_is_recorded(area):
    recorded, present = file_of(area).read_text(encoding="utf-8"), area()
    assert breaks(from_text(recorded), present) == [], "this breaks users of a release"
    assert as_text(present).splitlines() == recorded.splitlines(), (
        "nothing is broken; record the additions with `python -m tests.release.record_interface`"
    )


@pytest.mark.parametrize(
    ("before", "after", "found"),
    [
        ("f\nf(a)", "f", ["f(a) is gone"]),
        ("f(a): position 1", "f(a): position 2", ["f(a) has lost: position 1"]),
        ("f", "f\nf requires: a", ["f now requires: a"]),
        ("f\nf requires: a | b", "f\nf requires: a\ng\ng requires: c", []),
        ("kind: text", "kind: null | text", []),
    ],
)
def test_a_loss_or_a_new_demand_is_a_break_and_an_addition_is_not(before, after, found):
    assert breaks(from_text(before), from_text(after)) == found
