"""The errors that Interlock raises on purpose: each has a code and a sentence to act on."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any


class InterlockError(Exception):
    """`code` is stable and snake_case; `details` are JSON values for programs."""

    code = "error"

    def __init__(self, message: str, *, code: str | None = None, **details: Any) -> None:
        super().__init__(message)
        self.message = message
        self.details = details
        if code is not None:
            self.code = code

    def __reduce__(self) -> tuple[Any, ...]:
        """Subclasses take other arguments, so one that crosses processes skips `__init__`."""
        return Exception.__new__, (type(self), *self.args), vars(self)


class Refusal(InterlockError):
    """Asking again will not help. Catch this to record a failure, and an outage passes through."""


class Unauthenticated(Refusal):
    """Nobody known is asking."""

    code = "unauthenticated"


class Forbidden(Refusal):
    """The caller is known and may not do this."""

    code = "forbidden"


class NotFound(Refusal):
    """Absent, or another community's."""

    code = "not_found"


class Conflict(Refusal):
    """Well formed, but refused by the present state."""

    code = "conflict"


class TooLarge(Refusal):
    """Past one of the `Limits`."""

    code = "too_large"


class Invalid(Refusal):
    """The input itself is wrong."""

    code = "invalid"


class Unavailable(InterlockError):
    """Not now: the same request may work later."""

    code = "unavailable"


class Overloaded(Unavailable):
    """Too much is queued already."""

    code = "overloaded"


class NothingHappened(Refusal):
    """Raised by a program, in a transition's block, when it is certain that it changed nothing."""

    code = "nothing_happened"

    def __init__(self, message: object = "nothing happened", **details: Any) -> None:
        super().__init__(str(message), **details)


class ActionError(Refusal):
    """Fails a step. If `retryable`, one with `retry` tries again, after `retry_after` seconds."""

    code = "action_failed"

    def __init__(
        self,
        message: str,
        *,
        code: str | None = None,
        retryable: bool = False,
        retry_after: float | None = None,
        output: Mapping[str, Any] | None = None,
        maybe_happened: bool = False,
    ) -> None:
        super().__init__(message, code=code)
        self.retryable = retryable
        self.retry_after = retry_after
        self.output = output
        self.maybe_happened = maybe_happened


@contextmanager
def file_errors(problem: str, code: str) -> Iterator[None]:
    """Turn an OSError into a refusal that states the problem and then the system's reason."""
    try:
        yield
    except OSError as error:
        raise Invalid(f"{problem}: {error.strerror}", code=code) from None
