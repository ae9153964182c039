"""Asking, and listing what is remembered."""

from typing import Annotated, Any

from typer import Argument, Option, Typer

from threadkeep.cli import output, shown
from threadkeep.cli.options import (
    AllGroups,
    Groups,
    Keep,
    Limit,
    Now,
    Offset,
    Owner,
    Since,
    Subject,
    Until,
    User,
    given,
    on_project,
    scope,
)

app = Typer()

Kinds = Annotated[list[str] | None, Option(help="message, note, episode, fact or foresight. May be repeated.")]
MaxTokens = Annotated[int | None, Option(help="The most that the block for a prompt may hold.")]


def _hits_or_context(found: Any) -> None:
    (output.say if isinstance(found, str) else shown.recall)(found)


@app.command()
@on_project(_hits_or_context)
def recall(
    keep: Keep,
    query: Annotated[str, Argument(help="A question, or what was just said.")],
    user: User = None,
    group: Groups = None,
    all_groups: AllGroups = False,
    k: Annotated[int | None, Option("--k", "-k", help="How many hits; 10 by default.")] = None,
    kind: Kinds = None,
    strategy: Annotated[str | None, Option(help="hybrid (the default), keyword, vector, rrf or agentic.")] = None,
    tag: Annotated[list[str] | None, Option(help="Only memories with this tag or category. May be repeated.")] = None,
    subject: Subject = None,
    since: Since = None,
    until: Until = None,
    now: Now = None,
    as_of: Annotated[str | None, Option(help="Hide whatever was said or resolved later.")] = None,
    min_score: Annotated[float | None, Option(help="Leave out weaker hits.")] = None,
    explain: Annotated[bool, Option("--explain", help="Show what put each hit there.")] = False,
    context: Annotated[bool, Option("--context", help="Print only the block for a prompt.")] = False,
    max_tokens: MaxTokens = None,
) -> object:
    """Find the memories that a question needs."""
    filters = given(kinds=kind, tags=tag, subject=subject, since=since, until=until, as_of=as_of, min_score=min_score)
    options = given(k=k, strategy=strategy, now=now, explain=explain, max_tokens=max_tokens)
    found = keep.recall(query, **scope(user, group, all_groups), **filters, **options)
    return found.context if context else found


@app.command()
@on_project(shown.memories)
def memories(
    keep: Keep,
    user: User = None,
    group: Groups = None,
    all_groups: AllGroups = False,
    kind: Kinds = None,
    category: Annotated[str | None, Option(help="persona, event or decision.")] = None,
    promises: Annotated[bool | None, Option("--promises", help="Only what someone owes.")] = None,
    status: Annotated[
        list[str] | None, Option(help="open, overdue, expired, done, cancelled, moved or retired. May be repeated.")
    ] = None,
    subject: Subject = None,
    since: Since = None,
    until: Until = None,
    now: Now = None,
    order: Annotated[str, Option(metavar="newest|oldest", help="Which come first.")] = "newest",
    limit: Limit = 50,
    offset: Offset = 0,
) -> Any:
    """List memories: everything, or what was decided, or who owes what."""
    filters = given(kind=kind, category=category, promise=promises, status=status, subject=subject)
    period = given(since=since, until=until, now=now)
    return keep.memories(**scope(user, group, all_groups), **filters, **period, order=order, limit=limit, offset=offset)


@app.command()
@on_project(shown.profile)
def profile(keep: Keep, user: Owner, now: Now = None, max_tokens: MaxTokens = None) -> Any:
    """Show what is currently true of an end user."""
    return keep.profile(user, **given(now=now, max_tokens=max_tokens))


@app.command()
@on_project(shown.groups)
def groups(keep: Keep, user: User = None, limit: Limit = 100, offset: Offset = 0) -> Any:
    """List conversations."""
    return keep.groups(user_id=user, limit=limit, offset=offset)


@app.command()
@on_project(shown.changes)
def changes(
    keep: Keep,
    user: User = None,
    group: Groups = None,
    all_groups: AllGroups = False,
    subject: Subject = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Any:
    """List what was moved, cancelled, done or contradicted."""
    filters = given(subject=subject, since=since, until=until)
    return keep.changes(**scope(user, group, all_groups), **filters, limit=limit, offset=offset)


@app.command()
@on_project(shown.clusters)
def clusters(
    keep: Keep,
    user: User = None,
    group: Groups = None,
    all_groups: AllGroups = False,
    limit: Limit = 50,
    offset: Offset = 0,
) -> Any:
    """List current claims by whom and what they are about."""
    return keep.clusters(**scope(user, group, all_groups), limit=limit, offset=offset)
