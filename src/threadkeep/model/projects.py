"""What a project may choose for itself."""

from typing import Literal

from pydantic import Field

from threadkeep.model.fields import Request


class ProjectSettings(Request):
    conflict_policy: Literal["manual", "newest_wins"] = Field(
        default="manual",
        description="`newest_wins` resolves new conflicts at once, but never over an opt-out or allergy",
    )
    mask_secrets: bool = Field(default=True, description="Mask API keys, tokens and private keys before storing them")
    max_message_days: int | None = Field(
        default=None, ge=1, le=100_000, description="Forget each message this long after it was said"
    )
