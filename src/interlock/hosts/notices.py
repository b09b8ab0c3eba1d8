"""What the link tells whoever runs it. A lasting trouble is told once, and so is its end."""

from collections.abc import Callable

from interlock.errors import Unavailable
from interlock.hosts.buzz.client import NotAdmitted, RelayClient

# Given a sentence, and whether it is about something wrong.
Tell = Callable[[str, bool], None]


class Notices:
    def __init__(self, tell: Tell) -> None:
        self._tell = tell
        self._troubles: dict[str, str] = {}

    def news(self, text: str) -> None:
        self._tell(text, False)

    def warn(self, text: str) -> None:
        self._tell(text, True)

    def trouble(self, topic: str, text: str) -> None:
        if self._troubles.get(topic) != text:
            self._troubles[topic] = text
            self.warn(text)

    def over(self, topic: str, text: str | None = None) -> None:
        if self._troubles.pop(topic, None) and text:
            self.news(text)


def why_unusable(client: RelayClient, error: Unavailable) -> str:
    if isinstance(error, NotAdmitted):
        return (
            f"{client.url} does not admit this key ({error.message}). Have its operator run:"
            f" buzz-admin add-member --pubkey {client.keys.public}"
        )
    return f"{client.url} cannot be used: {error.message}"


def how_to_add(bot: str, channel_id: str = "CHANNEL_ID") -> str:
    command = f"buzz channels add-member --channel {channel_id} --pubkey {bot} --role bot"
    return f"Have a channel admin add it in Buzz, or run: {command}"
