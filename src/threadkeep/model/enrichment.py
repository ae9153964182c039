"""What the optional LLM has done, would cost, and answers."""

from pydantic import BaseModel, Field

from threadkeep.model.recall import Hit


class LlmUse(BaseModel):
    calls: int = 0
    failures: int = Field(default=0, description="Calls that gave nothing usable")
    prompt_tokens: int = 0
    completion_tokens: int = 0
    kept: int = Field(default=0, description="Episodes, claims and conflicts that were stored")
    dropped: int = Field(default=0, description="Items that their sources did not bear out")


class Enrichment(BaseModel):
    model: str | None = Field(description="Null where no LLM is configured")
    waiting: int = Field(description="MemCells and pairs of claims that are still to be sent")
    errors: dict[str, int] = Field(description="How many of them last failed, by cause")
    today: LlmUse = Field(description="By UTC")


class Estimate(BaseModel):
    messages: int
    calls: int
    prompt_tokens: int
    most_completion_tokens: int


class Answer(BaseModel):
    answer: str | None = Field(description="Null if the memory doesn't hold it")
    citations: list[Hit]
