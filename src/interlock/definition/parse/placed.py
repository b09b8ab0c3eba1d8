"""Steps in the order written, each with the steps round it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from interlock.definition.workflow import Step


class Placed(NamedTuple):
    step: Step
    # The steps round it, outermost first, each with the key of the block that holds it.
    outer: tuple[tuple[Step, str], ...]

    @property
    def chain(self) -> list[Step]:
        """The steps round this one, and then itself."""
        return [step for step, _ in self.outer] + [self.step]

    @property
    def loop(self) -> Step | None:
        """The innermost step with `for_each`, which may be this one."""
        return next((step for step in reversed(self.chain) if step.for_each is not None), None)

    def below(self, outer: Step) -> list[Step]:
        """The part of the chain that comes after that step."""
        chain = self.chain
        return chain[chain.index(outer) + 1 :]

    def apart_from(self, other: "Placed") -> list[Step]:
        """This step, and those round it that are not round the other too."""
        return [step for step, key in self.outer if (step, key) not in other.outer] + [self.step]

    def is_inside(self, step: Step) -> bool:
        return any(each is step for each, _ in self.outer)


def place(steps: Sequence[Step], outer: tuple[tuple[Step, str], ...] = ()) -> Iterator[Placed]:
    for step in steps:
        yield Placed(step, outer)
        for key, block in step.blocks.items():
            yield from place(block, (*outer, (step, key)))


def asks_about(step: Step, earlier: Step, *outputs: str) -> bool:
    """Whether its `if` reads one of those outputs; with none named, any."""
    return any(
        path[:2] == ("steps", earlier.id) and (not outputs or (path[3:] and path[3] in outputs))
        for path in step.condition_reads
    )
