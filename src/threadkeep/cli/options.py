"""The options that commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Option

from threadkeep.cli import output
from threadkeep.errors import InvalidInput

if TYPE_CHECKING:
    from threadkeep import Threadkeep

    Keep = Threadkeep
else:
    Keep = Any

Result = TypeVar("Result")

Db = Annotated[
    str | None,
    Option(help="A SQLite file or a PostgreSQL URL. By default THREADKEEP_DB, or a file in your data folder."),
]
Tenant = Annotated[str, Option(help="The customer that the project belongs to.")]
Project = Annotated[str, Option(help="The application whose memory this is.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]

User = Annotated[str | None, Option(help="Use this end user's notes and groups.")]
Owner = Annotated[str, Option(help="The end user.")]
Groups = Annotated[list[str] | None, Option(help="Use this group. May be repeated.")]
AllGroups = Annotated[bool, Option("--all-groups", help="Use every shared group of the project.")]
Subject = Annotated[str | None, Option(help="Only what is about this end user, or what they said.")]
Since = Annotated[str | None, Option(help="Only what was said from this day or time on (ISO 8601).")]
Until = Annotated[str | None, Option(help="Only what was said up to this day or time (ISO 8601).")]
Now = Annotated[str | None, Option(help="Judge what is current as if it were this day or time.")]
Limit = Annotated[int, Option(help="The most to list.")]
Offset = Annotated[int, Option(help="How many to pass over.")]
DryRun = Annotated[bool, Option("--dry-run", help="Say what would go, and remove nothing.")]
Reason = Annotated[str | None, Option(help="Kept in the audit trail.")]


def given(**values: Any) -> dict[str, Any]:
    """Only the options that were used, so that the request types' own defaults hold."""
    return {name: value for name, value in values.items() if value is not None}


def scope(user: str | None, groups: list[str] | None, all_groups: bool = False) -> dict[str, Any]:
    if user is None and not groups and not all_groups:
        raise InvalidInput("Name whose memory to use, with --user or --group. `threadkeep groups` lists the groups.")
    return given(user_id=user, group_ids=groups, all_groups=all_groups)


def opened(db: str | None, tenant: str = "default", project: str = "default", *, create: bool = True) -> Keep:
    from threadkeep import Threadkeep

    return Threadkeep(db, tenant=tenant, project=project, background=False, create=create)


def on_project(
    show: Callable[[Result], None], *, create: bool = False
) -> Callable[[Callable[..., Result]], Callable[..., None]]:
    """Make a command of a function whose first argument is a `Threadkeep`, and print what it returns."""

    def decorate(operation: Callable[..., Result]) -> Callable[..., None]:
        def command(
            *,
            db: Db = None,
            tenant: Tenant = "default",
            project: Project = "default",
            as_json: AsJson = False,
            **own: Any,
        ) -> None:
            with opened(db, tenant, project, create=create) as keep:
                (output.as_json if as_json else show)(operation(keep, **own))

        *shared, _ = inspect.signature(command).parameters.values()
        _, *own = inspect.signature(operation).parameters.values()
        wraps(operation)(command)
        command.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in (*own, *shared)}
        return command

    return decorate
