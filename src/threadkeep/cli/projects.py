"""Looking after a project and its database."""

from typing import Annotated, Any

from typer import Option, Typer

from threadkeep.cli import output
from threadkeep.cli.options import Db, Keep, Owner, given, on_project, opened

app = Typer()


@app.command()
@on_project(output.as_json, create=True)
def configure(
    keep: Keep,
    conflict_policy: Annotated[str | None, Option(metavar="manual|newest_wins", help="Who settles conflicts.")] = None,
    mask_secrets: Annotated[bool | None, Option(help="Mask API keys and tokens before storing them.")] = None,
    max_message_days: Annotated[int | None, Option(help="Forget older messages. 0 keeps them all.")] = None,
) -> Any:
    """Change the project's settings, and print them."""
    ageing = {} if max_message_days is None else {"max_message_days": max_message_days or None}
    return keep.configure(**given(conflict_policy=conflict_policy, mask_secrets=mask_secrets), **ageing)


@app.command()
@on_project(output.say)
def merge(keep: Keep, user: Owner, into: Annotated[str, Option(help="The id that is kept.")]) -> str:
    """Join two ids that are one person."""
    keep.merge_users(user, into=into)
    return f"{user} is now {into}."


@app.command()
@on_project(output.say)
def rebuild(keep: Keep) -> str:
    """Derive every memory again with the current extractors, keeping all corrections."""
    with output.progress_bar() as bar:
        return f"Rebuilt {output.count(keep.rebuild(bar), 'space')}."


@app.command()
def compact(db: Db = None) -> None:
    """Give back the disk space of what was removed."""
    with opened(db, create=False) as keep:
        keep.compact()
