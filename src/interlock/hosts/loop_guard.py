"""Cuts a loop with another bot that answers every post of ours, without a mention or a reply.

A *turn* is a pushed event that follows a post that we sent after the same author's previous event.
A burst of messages soon outruns the rate at which we post, so it contains few turns. In a loop
every event is a turn.
"""

import time
from collections import Counter, deque

from msgspec import Struct, field

from interlock.engine.kernel.cache import Cache

WINDOW_SECONDS = 300
MUTE_SECONDS = 60
_AUTHORS_KEPT = 10_000


class _Author(Struct):
    # How many posts we had sent to the channel at the time of the author's previous event.
    posts_seen: int = 0
    turns: deque[float] = field(default_factory=deque)
    muted_until: float = 0


class LoopGuard:
    def __init__(self) -> None:
        self._posts: Counter[str] = Counter()
        self._authors: Cache[tuple[str, str], _Author] = Cache(_AUTHORS_KEPT)

    def count_post(self, channel: str) -> None:
        self._posts[channel] += 1

    def admits(self, channel: str, user: str, most_turns: int) -> bool:
        """Count an event, and return whether it may start runs."""
        now, author = time.monotonic(), self._authors.get((channel, user)) or _Author()
        self._authors.put((channel, user), author)
        if author.posts_seen != self._posts[channel]:
            author.posts_seen = self._posts[channel]
            author.turns.append(now)
        while author.turns and author.turns[0] < now - WINDOW_SECONDS:
            author.turns.popleft()
        if len(author.turns) > most_turns:
            author.turns.clear()
            author.muted_until = now + MUTE_SECONDS
        return now >= author.muted_until
