"""Errors as MemorySync's clients read them, and the routes that Threadkeep lacks."""

import json

from fastapi import APIRouter, HTTPException, Request, Response
from starlette import exceptions

from threadkeep.errors import Clash, Forbidden, InvalidInput, ReasonRequired, TooManyRequests
from threadkeep.server.dialects import Failure

PREFIXES = (
    *("/memory/", "/v1/memory/", "/v1/history/", "/v1/state/", "/v1/users/", "/org/", "/imports", "/exports"),
    *("/auth/", "/organizations", "/admin/", "/evaluation/", "/api/v2/integrations"),
)


class MissingEndUser(InvalidInput):
    """Nothing in the request says whose memory it is about."""


class Ambiguous(Clash):
    """The request fits several things."""


_BY_KIND: dict[type[Exception], tuple[int, str]] = {
    InvalidInput: (422, "VALIDATION_ERROR"),
    MissingEndUser: (400, "MISSING_END_USER_ID"),
    ReasonRequired: (400, "REASON_REQUIRED"),
    Clash: (409, "ALREADY_RESOLVED"),
}
_BY_STATUS = {401: "UNAUTHORIZED", 403: "FORBIDDEN", 404: "NOT_FOUND", 429: "RATE_LIMIT_EXCEEDED"}

router = APIRouter(include_in_schema=False)


def answer(request: Request, failure: Failure) -> Response:
    status, message = failure.status, explain(failure)
    if isinstance(failure.error, exceptions.HTTPException) and status in (404, 405):
        status, message = 404, f"{request.method} {request.scope['path']} is not supported by Threadkeep."
    usual = _BY_STATUS.get(status, "INTERNAL_ERROR" if status >= 500 else "VALIDATION_ERROR")
    status, code = _BY_KIND.get(type(failure.error), (status, usual))
    error: dict[str, object] = {"code": code, "message": message}
    if isinstance(failure.error, TooManyRequests):
        error["retry_after"] = failure.error.retry_after
    if status == 422:
        error["details"] = [{"field": each.place, "message": each.message} for each in failure.problems]
    body = {"error": error, "detail": message, "request_id": request.state.request_id}
    return Response(json.dumps(body), status, media_type="application/json")


def explain(failure: Failure) -> str:
    """Clients show only the message, so it names the fields too."""
    return " ".join([failure.message, *(f"{problem}." for problem in failure.problems[:5])])


@router.get("/memory/graph")
@router.get("/memory/intelligence")
@router.get("/memory/ontology")
async def not_supported() -> None:
    """These would otherwise be read as a memory's id."""
    raise HTTPException(404)


@router.delete("/memory/user/purge")
async def purge_account() -> None:
    raise Forbidden("An API key can't destroy an account. Erase one end user with POST /v1/users/{id}/erase.")
