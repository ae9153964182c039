"""What differs between installations. Each setting has an environment variable, `THREADKEEP_` and its name."""

from pathlib import Path

import platformdirs
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

ENGLISH_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="THREADKEEP_", env_ignore_empty=True, frozen=True)

    db: str = Field(default_factory=lambda: str(platformdirs.user_data_path("threadkeep") / "threadkeep.db"))
    encoder: str = ENGLISH_ENCODER
    multilingual_encoder: str = MULTILINGUAL_ENCODER
    cache: Path = Field(default_factory=lambda: platformdirs.user_cache_path("threadkeep"))
    index_megabytes: int = Field(default=512, gt=0)
    idle_seconds: float = Field(default=300, ge=0)
    pii_days: float = Field(default=365, gt=0)
    strict_end_user: bool = False
