"""Every failure that a caller can act on. Messages name causes and places, never stored text."""

import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


class ThreadkeepError(Exception):
    """The base of all errors that Threadkeep raises on purpose."""

    status = 500  # over HTTP


@dataclass(frozen=True, slots=True)
class Problem:
    place: str
    message: str

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"


class InvalidInput(ThreadkeepError):
    """The input can't be used, and nothing of it was stored."""

    status = 400

    def __init__(self, summary: str, problems: Sequence[Problem] = ()) -> None:
        super().__init__("\n  ".join([summary, *map(str, problems)]))
        self.summary = summary
        self.problems = list(problems)


class ReasonRequired(InvalidInput):
    """A memory tagged `pii` is forgotten only with a reason."""


class Unauthorized(ThreadkeepError):
    """The key is missing, unknown or revoked."""

    status = 401


class Forbidden(ThreadkeepError):
    """The key is valid, but not for this."""

    status = 403


class NotFound(ThreadkeepError):
    """No such thing in the caller's scope. Someone else's id looks the same as a missing one."""

    status = 404


class Clash(ThreadkeepError):
    """The request contradicts what is stored, such as a conflict that was resolved another way."""

    status = 409


class TooManyRequests(ThreadkeepError):
    """The key is past its rate. Nothing was done."""

    status = 429
    retry_after = 1  # seconds, in which even the lowest rate allows another


class Unavailable(ThreadkeepError):
    """Something that the operation needs is out of reach: the database, a server or a model."""

    status = 503


class EncoderUnavailable(Unavailable):
    """The encoder is neither cached nor downloadable. The message says how to get it."""


def cause_of(error: BaseException) -> str:
    """What may be logged of an error. Other exceptions than ours may quote stored text, so only their place is kept."""
    if isinstance(error, ThreadkeepError):
        return str(error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(place.filename).name}:{place.lineno}"
