"""What a person can tell an import that the export itself doesn't say."""

from typing import Annotated, Literal
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field

from threadkeep.model.chats import Scene
from threadkeep.model.fields import Id, Request

Format = Literal[
    "groupchat", "chatgpt", "claude", "slack", "whatsapp", "telegram", "discord", "webvtt", "jsonl", "csv", "mem0"
]
DateOrder = Literal["dmy", "mdy", "ymd"]


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError("expected an IANA time zone, such as Europe/Berlin or UTC") from None
    return name


ZoneName = Annotated[str, AfterValidator(_known_zone)]


class ImportOptions(Request):
    format: Format | None = Field(default=None, description="Told from the content unless given")
    scene: Scene | None = Field(default=None, description="Needed only where the format doesn't settle it")
    user: Id | None = Field(default=None, description='The end user who is "I" in a personal export')
    map: dict[str, Id] = Field(default={}, description="End user ids, by a person's name or id in the export")
    timezone: ZoneName | None = Field(default=None, description="For times without an offset, and for local days")
    date_order: DateOrder | None = Field(default=None, description="How to read a date such as 03/04/25")
    group_id: Id | None = Field(default=None, description="The group for an export that holds one conversation")
