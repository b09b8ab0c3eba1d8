"""Messages for the operator's terminal. A lasting problem is reported once, and so is its end."""

from collections.abc import Callable


class Notices:
    def __init__(self, inform: Callable[[str], None], warn: Callable[[str], None]) -> None:
        self.inform = inform
        self.warn = warn
        self._problems: dict[str, str] = {}

    def problem(self, topic: str, text: str) -> None:
        """Warn, unless the last warning on this topic said the same."""
        if self._problems.get(topic) != text:
            self._problems[topic] = text
            self.warn(text)

    def solved(self, topic: str, text: str) -> None:
        if self._problems.pop(topic, None):
            self.inform(text)
