"""What a project may choose for itself."""

from typing import Literal

from pydantic import Field

from threadkeep.model.fields import Request


class ProjectSettings(Request):
    conflict_policy: Literal["manual", "newest_wins"] = Field(
        default="manual",
        description="`newest_wins` resolves new conflicts at once, but never over an opt-out or allergy",
    )
