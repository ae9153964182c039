"""Value types that several requests share."""

from datetime import UTC, datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from threadkeep.model.chats import MAX_ID_LENGTH


def _with_offset(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


Id = Annotated[str, Field(min_length=1, max_length=MAX_ID_LENGTH)]
Number = Annotated[int, Field(ge=0, lt=2**53)]
Moment = Annotated[datetime, AfterValidator(_with_offset)]  # UTC unless it says otherwise
Share = Annotated[float, Field(ge=0, le=1)]


class Request(BaseModel):
    # A misspelt filter must not silently widen a read or a delete.
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)
