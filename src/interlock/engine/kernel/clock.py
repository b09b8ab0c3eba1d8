"""A clock that moves only when it is moved, for tests and scenarios."""


class VirtualClock:
    def __init__(self, now_ms: int) -> None:
        self.now_ms = now_ms

    def __call__(self) -> int:
        return self.now_ms

    def jump(self, seconds: float) -> None:
        """Move without doing any work on the way, as if every server had been down."""
        self.now_ms += round(seconds * 1000)
