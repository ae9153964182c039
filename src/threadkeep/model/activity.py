"""How much was said when, and about what."""

from datetime import datetime

from pydantic import BaseModel, Field


class Topic(BaseModel):
    episode_id: int
    title: str
    first_time: datetime


class Month(BaseModel):
    month: str = Field(description="`YYYY-MM`, by the local time of each message")
    first_time: datetime = Field(description="When its first message was said")
    days: list[int] = Field(description="The number of messages on each of its days")
    topics: list[Topic] = Field(description="Its longest episodes")


class Activity(BaseModel):
    months: list[Month] = Field(description="Those with any message, oldest first")
