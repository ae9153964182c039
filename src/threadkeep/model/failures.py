"""An error on its way from the server to a client."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel, Field

from threadkeep import errors
from threadkeep.errors import InvalidInput, Problem, ThreadkeepError


class ErrorBody(BaseModel):
    error: str = Field(description="The name of the exception in `threadkeep.errors`")
    message: str
    problems: list[Problem] = []
    request_id: str

    @classmethod
    def of(cls, error: Exception, message: str, problems: Sequence[Problem], request_id: str) -> Self:
        kind = type(error) if isinstance(error, ThreadkeepError) else InvalidInput if problems else ThreadkeepError
        # A place may be a key that the caller sent, and JSON lets that be half a character.
        places = [Problem(each.place.encode(errors="replace").decode(), each.message) for each in problems]
        return cls(error=kind.__name__, message=message, problems=places, request_id=request_id)

    def exception(self) -> ThreadkeepError:
        kind = getattr(errors, self.error, ThreadkeepError)
        error: ThreadkeepError = kind(self.message, self.problems) if self.problems else kind(self.message)
        return error
