"""The interface through which logs, metrics and traces follow runs."""

from interlock.store.runs import RunRow, StepRow


class Observer:
    """Called on the event loop for every run and step, so each method must be quick."""

    def run_started(self, community: str, run: RunRow, lag_seconds: float) -> None:
        """`lag_seconds` is from its trigger's arrival, or its scheduled time, to the commit."""

    def step_ended(self, community: str, step: StepRow) -> None:
        """Called once for each entry of the trace, however many attempts it took."""

    def run_ended(self, community: str, run: RunRow) -> None:
        """Called again if the run is retried and ends again."""
