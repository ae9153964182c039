"""A project's own settings."""

from threadkeep.engine.core import Engine
from threadkeep.model.projects import ProjectSettings
from threadkeep.store import tenancy


def settings(engine: Engine) -> ProjectSettings:
    with engine.read() as db:
        return ProjectSettings(**db.settings)


def configure(engine: Engine, change: ProjectSettings) -> ProjectSettings:
    """Only the fields that were given change."""
    engine.refuse_pinned("change a project's settings")
    with engine.write() as db:
        tenancy.change_settings(db, change.model_dump(exclude_unset=True))
        return ProjectSettings(**db.settings)
