"""What every EverMemOS route has in common: ids, envelopes, errors, and parameters that may come two ways."""

import re
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from typing import Any, Literal, TypeVar, get_origin

import orjson
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, ValidationError, model_validator
from starlette.exceptions import HTTPException

from threadkeep.errors import InvalidInput, ThreadkeepError
from threadkeep.formats.documents import Shape, load, problems_of, storable
from threadkeep.model.cells import Portrait
from threadkeep.server.dialects import MOST_PROBLEMS, Failure

Version = Literal["v0", "v1"]
Json = dict[str, Any]
M = TypeVar("M", bound=BaseModel)

_NUMBER = re.compile(r"0*([0-9]{1,15})")
_PROFILE = re.compile(r"f([0-9a-f]{11})([0-9a-f]{12})")


class Body(Shape):
    model_config = ConfigDict(defer_build=False)  # FastAPI needs it built

    @model_validator(mode="before")
    @classmethod
    def _storable(cls, given: Any) -> Any:
        return storable(given)


def spelled(number: int) -> str:
    """Twenty-four hex characters, as EverMemOS's ids are, which read as the native id in decimal."""
    return f"{number:024d}"


def number_of(text: str) -> int | None:
    return int(match[1]) if (match := _NUMBER.fullmatch(text)) else None


def profile_id(portrait: Portrait) -> str:
    return f"f{portrait.person:011x}{portrait.space:012x}"


def profile_of(text: str) -> tuple[int, int] | None:
    """The person and the space that a profile's id stands for."""
    return (int(match[1], 16), int(match[2], 16)) if (match := _PROFILE.fullmatch(text)) else None


def bare(body: Json, status: int = 200) -> Response:
    return Response(orjson.dumps(body), status, media_type="application/json")


def ok(message: str, result: Json, **beside: str) -> Response:
    return bare({"status": "ok", "message": message, "result": result, **beside})


def answer(request: Request, failure: Failure) -> Response:
    if isinstance(failure.error, RequestValidationError) and failure.problems:
        # The input is left out: it may be a whole message, and clients log their errors.
        found = [
            {name: each[name] for name in ("type", "loc", "msg")} | {"input": None}
            for each in failure.error.errors()[:MOST_PROBLEMS]
        ]
        return bare({"detail": storable(found)}, failure.status)
    deliberate = failure.status < 500 or isinstance(failure.error, ThreadkeepError | HTTPException)
    body = {
        "status": "failed",
        "code": "HTTP_ERROR" if deliberate else "SYSTEM_ERROR",
        "message": " ".join([failure.message, *map(str, failure.problems)]),
        "timestamp": datetime.now(UTC).isoformat(),
        "path": request.scope["path"],
    }
    return bare(storable(body), failure.status)


def merged(model: type[M]) -> Callable[[Request], Awaitable[M]]:
    """Reads the query string, and over it a JSON body. A bad value is 400 in the first and 422 in the second."""
    lists = {name for name, field in model.model_fields.items() if get_origin(field.annotation) is list}

    async def read(request: Request) -> M:
        query: Json = dict(request.query_params)
        for name in lists & query.keys():
            values = request.query_params.getlist(name)
            parts = values[0].split(",") if len(values) == 1 else values
            query[name] = [part.strip() for part in parts if part.strip()]
        sent = (await request.body()).strip()
        body = storable(load(sent)) if sent else {}
        if not isinstance(body, dict):
            raise InvalidInput("The body must be a JSON object.")
        try:
            return model.model_validate(query | body, context={"body": body})
        except ValidationError as error:
            in_body = [each for each in error.errors() if (each["loc"][0] in body if each["loc"] else sent)]
            if in_body:
                raise RequestValidationError([{**each, "loc": ("body", *each["loc"])} for each in in_body]) from None
            raise InvalidInput("The request is not valid.", problems_of(error, "query")) from None

    return read


def documented(model: type[BaseModel]) -> Json:
    """What OpenAPI says of a route that reads its parameters with `merged`."""
    schema = model.model_json_schema()
    return {
        "parameters": [{"name": name, "in": "query", "schema": each} for name, each in schema["properties"].items()],
        "requestBody": {"required": False, "content": {"application/json": {"schema": schema}}},
    }
