"""Claims gathered by whom they are about, and by what."""

from pydantic import BaseModel, Field

from threadkeep.model.fields import Paged
from threadkeep.model.memories import Memory
from threadkeep.model.scope import ScopeRequest


class ClustersRequest(ScopeRequest, Paged):
    """Naming only an end user gives the clusters about them."""


class Cluster(BaseModel):
    subject: str | None = Field(description="The end user that it is about; null for a group as a whole")
    attribute: str = Field(description="The profile heading of its newest claim, or else that claim's category")
    claims: list[Memory] = Field(description="The current claims, newest first")
    conflict_ids: list[int] = Field(description="The open conflicts among them")


class ClusterPage(BaseModel):
    clusters: list[Cluster] = Field(description="Disputed ones first, then the largest")
    total: int
