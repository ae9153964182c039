"""What the server knows of each API that it speaks, and what those APIs share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from threadkeep.engine.core import Engine
from threadkeep.errors import InvalidInput, Problem, ThreadkeepError

MOST_PROBLEMS = 20  # that one answer lists


@dataclass(frozen=True, slots=True)
class Failure:
    """Any error, ready for a dialect to spell."""

    status: int
    message: str
    error: Exception
    problems: Sequence[Problem] = ()


@dataclass(frozen=True, slots=True)
class Dialect:
    router: APIRouter
    prefixes: tuple[str, ...]  # the paths whose errors it spells, routes that it lacks included
    answer: Callable[[Request, Failure], Response]


def failure_of(error: Exception) -> Failure:
    if isinstance(error, InvalidInput):
        return Failure(error.status, error.summary, error, error.problems)
    if isinstance(error, ThreadkeepError):
        return Failure(error.status, str(error), error)
    if isinstance(error, HTTPException):
        return Failure(error.status_code, error.detail, error)
    if not isinstance(error, RequestValidationError):
        return Failure(500, "The server failed. Its log names the place, under this request's id.", error)
    if isinstance(error.body, bytes):
        return Failure(422, "Send the body as JSON, with `Content-Type: application/json`.", error)
    problems = [Problem(".".join(map(str, found["loc"])), found["msg"]) for found in error.errors()[:MOST_PROBLEMS]]
    return Failure(422, "The request is not valid.", error, problems)


async def _acting(request: Request) -> Engine:
    engine: Engine = request.state.engine
    return engine


Acting = Annotated[Engine, Depends(_acting)]  # the engine, as the caller that the gate let in
