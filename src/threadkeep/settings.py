"""What differs between installations. Each setting has an environment variable, `THREADKEEP_` and its name."""

from pathlib import Path
from typing import Self

import platformdirs
from pydantic import Field, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="THREADKEEP_", env_ignore_empty=True, frozen=True)

    db: str = Field(
        default_factory=lambda: str(platformdirs.user_data_path("threadkeep") / "threadkeep.db"),
        description="A SQLite file or a PostgreSQL URL; by default, a file in the user's data folder",
    )
    encoder: str = Field(default=ENGLISH_ENCODER, description="For English: a name on Hugging Face, or a folder")
    multilingual_encoder: str = Field(default=MULTILINGUAL_ENCODER, description="The same, for every other language")
    cache: Path = Field(
        default_factory=lambda: platformdirs.user_cache_path("threadkeep"),
        description="Where prepared encoders are kept; by default, in the user's cache folder",
    )
    index_megabytes: int = Field(default=512, gt=0, description="The memory for cached indexes")
    idle_seconds: float = Field(default=300, ge=0, description="The silence after which a live topic gets its episode")
    pii_days: float = Field(default=365, gt=0, description="How long a note tagged `pii` is kept")
    requests_per_second: int = Field(default=5000, ge=1, description="The most for each API key, on each server")
    strict_end_user: bool = Field(
        default=False, description="On MemorySync's routes, never take the owner from metadata or a session id"
    )
    llm_url: str | None = Field(
        default=None, pattern="^https?://", description="An OpenAI-compatible endpoint. Without one, nothing is sent"
    )
    llm_model: str | None = Field(default=None, description="The model to ask for there")
    llm_key: SecretStr | None = Field(default=None, description="Its API key, if it needs one")
    llm_concurrency: int = Field(default=4, ge=1, le=64, description="The most calls at once, in each process")
    llm_daily_tokens: int = Field(default=2_000_000, ge=0, description="The most in a UTC day, over all projects")
    llm_seconds: float = Field(default=120, gt=0, description="How long to wait for one answer")

    @model_validator(mode="after")
    def _names_a_model(self) -> Self:
        if self.llm_url and not self.llm_model:
            raise ValueError("THREADKEEP_LLM_URL needs THREADKEEP_LLM_MODEL")
        return self
