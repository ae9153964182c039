"""Notes, and the conflicts between claims."""

import json
from typing import Annotated, Any

from typer import Option, Typer

from threadkeep.cli import shown
from threadkeep.cli.options import AllGroups, Groups, Keep, Limit, Offset, Owner, User, given, on_project, scope

notes = Typer(help="Add and edit an end user's notes.", no_args_is_help=True)
conflicts = Typer(help="See and settle claims that can't both be current.", no_args_is_help=True)

Tags = Annotated[list[str] | None, Option(help="persona, event, decision, pii, or any of your own. May be repeated.")]
Importance = Annotated[float | None, Option(help="From 0 to 1.")]
Source = Annotated[str | None, Option(help="A label for where it came from.")]
Metadata = Annotated[Any, Option(parser=json.loads, metavar="JSON", help="An object of your own.")]


@notes.command()
@on_project(shown.added_note, create=True)
def add(
    keep: Keep,
    text: str,
    user: Owner,
    tag: Tags = None,
    importance: Importance = None,
    source: Source = None,
    metadata: Metadata = None,
    occurred_at: Annotated[str | None, Option(help="When it was said; by default, now.")] = None,
    ttl_minutes: Annotated[int | None, Option(help="Forget it after this long.")] = None,
) -> Any:
    """Remember something about an end user."""
    labels = given(tags=tag, importance=importance, source=source, metadata=metadata)
    return keep.add_note(text, user_id=user, occurred_at=occurred_at, ttl_minutes=ttl_minutes, **labels)


@notes.command()
@on_project(shown.changed_note)
def edit(
    keep: Keep,
    note_id: int,
    user: Owner,
    text: Annotated[str | None, Option(help="Its new text.")] = None,
    tag: Tags = None,
    importance: Importance = None,
    source: Source = None,
    metadata: Metadata = None,
) -> Any:
    """Replace some of a note's fields."""
    return keep.update_note(
        note_id, user_id=user, text=text, tags=tag, importance=importance, source=source, metadata=metadata
    )


@notes.command()
@on_project(shown.revisions)
def history(keep: Keep, note_id: int, user: Owner) -> Any:
    """Show how a note has changed."""
    return keep.history(note_id, user_id=user)


@conflicts.command("list")
@on_project(shown.conflicts)
def list_conflicts(
    keep: Keep,
    user: User = None,
    group: Groups = None,
    all_groups: AllGroups = False,
    status: Annotated[str, Option(metavar="open|resolved|all", help="Which to list.")] = "open",
    limit: Limit = 50,
    offset: Offset = 0,
) -> Any:
    """List conflicts, newest first."""
    return keep.conflicts(**scope(user, group, all_groups), status=status, limit=limit, offset=offset)


@conflicts.command()
@on_project(shown.conflict)
def resolve(
    keep: Keep,
    conflict_id: int,
    user: User = None,
    group: Groups = None,
    winner: Annotated[int | None, Option(help="The id of the claim that holds, or of its note or message.")] = None,
    keep_both: Annotated[bool, Option("--keep-both", help="Both hold.")] = False,
    note: Annotated[str | None, Option(help="Why.")] = None,
) -> Any:
    """Pick a winner, or keep both."""
    return keep.resolve(conflict_id, **scope(user, group), winner_id=winner, keep_both=keep_both, note=note)


@conflicts.command()
@on_project(shown.conflict)
def reopen(keep: Keep, conflict_id: int, user: User = None, group: Groups = None) -> Any:
    """Undo a resolution."""
    return keep.reopen(conflict_id, **scope(user, group))
