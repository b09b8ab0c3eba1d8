"""Cuts a loop through another bot that answers whatever we say, without a mention or a reply.

A *turn* is a live event that follows something we sent since its author's last one. A burst soon
outruns the pace at which we send, and so holds few turns; a loop is nothing else, and never ends.
"""

import time
from collections import Counter, deque
from dataclasses import dataclass, field

from interlock.engine.kernel.cache import Cache

WINDOW_SECONDS = 300
MUTE_SECONDS = 60
_SPEAKERS_KEPT = 10_000


@dataclass
class _Speaker:
    sent_before: int = 0
    turns: deque[float] = field(default_factory=deque)
    muted_until: float = 0


class LoopGuard:
    def __init__(self, most_turns: int) -> None:
        self.most_turns = most_turns
        self._sent: Counter[str] = Counter()
        self._speakers: Cache[tuple[str, str], _Speaker] = Cache(_SPEAKERS_KEPT)

    def note_sending(self, channel: str) -> None:
        self._sent[channel] += 1

    def admits(self, channel: str, author: str) -> bool:
        """Count an event, and say whether it may start runs."""
        now, speaker = time.monotonic(), self._speakers.get((channel, author)) or _Speaker()
        self._speakers.put((channel, author), speaker)
        if speaker.sent_before != self._sent[channel]:
            speaker.sent_before = self._sent[channel]
            speaker.turns.append(now)
        while speaker.turns and speaker.turns[0] < now - WINDOW_SECONDS:
            speaker.turns.popleft()
        if len(speaker.turns) > self.most_turns:
            speaker.turns.clear()
            speaker.muted_until = now + MUTE_SECONDS
        return now >= speaker.muted_until
