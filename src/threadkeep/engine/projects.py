"""A project's own settings."""

from threadkeep.engine import owners
from threadkeep.engine.core import Engine
from threadkeep.language import secrets
from threadkeep.model.projects import ProjectSettings
from threadkeep.store import jobs, tenancy
from threadkeep.store.transaction import Transaction


def settings(engine: Engine) -> ProjectSettings:
    with engine.read() as db:
        return ProjectSettings(**db.settings)


def configure(engine: Engine, change: ProjectSettings) -> ProjectSettings:
    """Only the fields that were given change."""
    engine.refuse_pinned("change a project's settings")
    with engine.write() as db:
        tenancy.change_settings(db, change.model_dump(exclude_unset=True))
    for inner in owners.subprojects(engine):
        with inner.write() as inner_db:
            tenancy.change_settings(inner_db, db.settings)
    return ProjectSettings(**db.settings)


def masked(db: Transaction, text: str) -> tuple[str, int]:
    """The text as this project stores it, and how many secrets were masked."""
    return secrets.mask(text) if db.settings.get("mask_secrets", True) else (text, 0)


def oldest_kept(db: Transaction) -> int | None:
    """The time before which this project keeps no message."""
    days: int | None = db.settings.get("max_message_days")
    return db.now - days * jobs.DAY if days else None
