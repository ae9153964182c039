"""Correcting and removing what is remembered."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

import typer
from typer import Option, Typer

from threadkeep.cli import output, shown
from threadkeep.cli.options import DryRun, Groups, Keep, Limit, Offset, Owner, Reason, User, on_project, scope

app = Typer()

Yes = Annotated[bool, Option("--yes", help="Don't ask first.")]


@app.command()
@on_project(shown.receipt)
def reject(
    keep: Keep, ids: list[int], user: User = None, group: Groups = None, reason: Reason = None, dry_run: DryRun = False
) -> Any:
    """Drop wrongly drawn facts or foresight, and keep their words."""
    return keep.reject(ids, **scope(user, group), reason=reason, dry_run=dry_run)


@app.command()
@on_project(shown.added_note)
def correct(keep: Keep, memory_id: int, text: str, user: User = None, group: Groups = None) -> Any:
    """Reject a claim, and note what is true instead."""
    return keep.correct(memory_id, text, **scope(user, group))


@app.command()
@on_project(shown.receipt)
def forget(
    keep: Keep, ids: list[int], user: User = None, group: Groups = None, reason: Reason = None, dry_run: DryRun = False
) -> Any:
    """Remove the words behind memories, down to the bytes."""
    return keep.forget(ids, **scope(user, group), reason=reason, dry_run=dry_run)


@app.command()
@on_project(shown.receipt)
def erase(keep: Keep, user: Owner, reason: Reason = None, dry_run: DryRun = False, yes: Yes = False) -> Any:
    """Remove an end user from the project, down to the bytes."""
    return _confirmed(partial(keep.erase, user, reason=reason), dry_run, yes)


@app.command()
@on_project(shown.receipt)
def delete_group(keep: Keep, group: str, reason: Reason = None, dry_run: DryRun = False, yes: Yes = False) -> Any:
    """Remove a conversation and all that was made from it."""
    return _confirmed(partial(keep.delete_group, group, reason=reason), dry_run, yes)


@app.command()
@on_project(shown.receipt)
def delete_project(keep: Keep, dry_run: DryRun = False, yes: Yes = False) -> Any:
    """Remove everything in the project."""
    return _confirmed(keep.delete_project, dry_run, yes)


@app.command()
@on_project(output.as_json)
def export_user(keep: Keep, user: Owner) -> object:
    """Print everything that is kept of an end user, as JSON."""
    return keep.export_user(user)


@app.command()
@on_project(shown.audit)
def audit(keep: Keep, limit: Limit = 50, offset: Offset = 0) -> Any:
    """List the receipts of what was removed."""
    return keep.audit(limit=limit, offset=offset)


def _confirmed(remove: Callable[..., Any], dry_run: bool, yes: bool) -> Any:
    if not dry_run and not yes and (preview := remove(dry_run=True)).removed:
        shown.receipt(preview)
        typer.confirm("This can't be undone. Go on?", abort=True, err=True)
    return remove(dry_run=dry_run)
