"""How a project is doing."""

from pydantic import BaseModel, Field

from threadkeep.model.enrichment import Enrichment


class Queue(BaseModel):
    """Jobs by state. A group, or an end user's notes, has at most one."""

    ready: int = Field(description="Waiting for a worker")
    running: int
    later: int = Field(description="Waiting for a group to fall idle, or for another try")
    parked: int = Field(description="Failed too often, and tried again only by a flush or a write that waits")
    oldest_seconds: float = Field(description="How long the first of the ready jobs has waited")


class FailedJob(BaseModel):
    group_id: str | None = Field(description="Null for an end user's notes")
    user_id: str | None = Field(description="Whose notes they are")
    cause: str
    parked: bool


class EncoderUse(BaseModel):
    name: str | None = Field(description="Null for one that is no longer configured")
    spaces: int = Field(description="The groups and end users' notes that it encodes")


class RouteLatency(BaseModel):
    route: str
    requests: int = Field(description="How many of the latest requests these figures cover")
    p50_ms: float
    p95_ms: float


class Status(BaseModel):
    groups: int
    memories: dict[str, int] = Field(description="Stored memories by kind, with each repeat of a claim counted")
    queue: Queue
    failed_jobs: list[FailedJob] = Field(description="The first hundred")
    encoders: list[EncoderUse]
    enrichment: Enrichment
    latency: list[RouteLatency] = Field(default=[], description="Of this project's requests to this server process")
