"""Value types that several requests share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, TypeAdapter, ValidationError
from pydantic_core import PydanticSerializationError, from_json, to_json

from threadkeep.errors import InvalidInput, Problem
from threadkeep.model.chats import MAX_ID_LENGTH

MAX_METADATA_BYTES = 64 * 1024
MAX_PAGE = 500
MAX_NAME_LENGTH = 200  # a tenant's and a project's together must fit an entry of PostgreSQL's index

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")


def _with_offset(moment: datetime) -> datetime:
    if not 1900 <= moment.year <= 2200:
        raise ValueError("expected a year from 1900 to 2200")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _through_the_day(given: object) -> object:
    is_day = type(given) is date or (isinstance(given, str) and len(given) == len("2025-01-31") and given[4] == "-")
    return f"{given}T23:59:59.999999" if is_day else given


def _as_json(value: Any) -> Any:
    """The value as it will be read back. It is tried a few levels down, where it will sit in a row or an export."""
    try:
        [[[[[[[[read_back]]]]]]]] = from_json(to_json([[[[[[[[value]]]]]]]]), allow_inf_nan=False)
    except (ValueError, PydanticSerializationError):
        raise ValueError("expected JSON with finite numbers, whole characters and at most 190 levels") from None
    return read_back


def _small(metadata: dict[str, Any]) -> dict[str, Any]:
    if len(to_json(metadata)) > MAX_METADATA_BYTES:
        raise ValueError(f"expected at most {MAX_METADATA_BYTES} bytes of JSON")
    return metadata


Id = Annotated[str, Field(min_length=1, max_length=MAX_ID_LENGTH)]
Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00-\x1f]+$")]  # of a tenant or project
Number = Annotated[int, Field(ge=0, lt=2**53)]
Moment = Annotated[datetime, AfterValidator(_with_offset)]  # UTC unless it says otherwise
LastMoment = Annotated[Moment, BeforeValidator(_through_the_day)]  # a bare date means all of that day
JsonValue = Annotated[Any, AfterValidator(_as_json)]
JsonObject = Annotated[dict[str, Any], AfterValidator(_as_json)]
Metadata = Annotated[JsonObject, AfterValidator(_small)]
Several = Annotated[list[T], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]
Share = Annotated[float, Field(ge=0, le=1)]

_IDS, _NUMBERS = TypeAdapter(dict[str, Id]), TypeAdapter(dict[str, Number])


class Request(BaseModel):
    # A misspelt filter must not silently widen a read or a delete.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Paged(Request):
    limit: int = Field(default=100, ge=1, le=MAX_PAGE)
    offset: Number = 0


def checked(model: type[M], **values: Any) -> M:
    """Build a request, reporting bad values as every other bad input is reported."""
    with _explained():
        return model(**values)


def checked_id(**named: object) -> str:
    """The same, for an argument that is no field of a request."""
    with _explained():
        return _IDS.validate_python(named).popitem()[1]


def checked_number(**named: object) -> int:
    with _explained():
        return _NUMBERS.validate_python(named).popitem()[1]


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problems = [Problem(".".join(map(str, found["loc"])) or "request", found["msg"]) for found in error.errors()]
        raise InvalidInput("The request is not valid.", problems) from None
