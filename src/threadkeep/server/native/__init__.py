"""Threadkeep's own routes. Each is one engine operation."""

from fastapi import APIRouter, Request, Response

from threadkeep.model.failures import ErrorBody
from threadkeep.server.dialects import Dialect, Failure
from threadkeep.server.native import changing, importing, reading

PARTS = (reading, importing, changing)

router = APIRouter(prefix="/v1", responses={"4XX": {"model": ErrorBody}, 503: {"model": ErrorBody}})
for part in PARTS:
    router.include_router(part.router)


def answer(request: Request, failure: Failure) -> Response:
    body = ErrorBody.of(failure.error, failure.message, failure.problems, request.state.request_id)
    return Response(body.model_dump_json(), failure.status, media_type="application/json")


DIALECT = Dialect(router, ("/v1/",), answer)
