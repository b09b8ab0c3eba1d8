"""What logs, metrics and traces are told of runs."""

from interlock.store.runs import RunRow, StepRow


class Observer:
    """Called on the event loop for every run and step, so each method must be quick."""

    def run_started(self, community: str, run: RunRow, lag_seconds: float) -> None:
        """`lag_seconds` is from its trigger's arrival, or its scheduled time, to the commit."""

    def step_ended(self, community: str, step: StepRow) -> None:
        """Once for each entry of the trace, however many attempts it took."""

    def run_ended(self, community: str, run: RunRow) -> None:
        """A run that is retried ends again."""
