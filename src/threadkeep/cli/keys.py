"""API keys."""

from typing import Annotated

from typer import Argument, Option, Typer

from threadkeep.cli import output
from threadkeep.cli.options import AsJson, Db, Tenant, opened

app = Typer(help="Make, list and revoke API keys.", no_args_is_help=True)


@app.command()
def create(
    tenant: Tenant = "default",
    project: Annotated[str | None, Option(help="Pin it to this project.")] = None,
    user: Annotated[str | None, Option(help="Pin it to this end user, in one project.")] = None,
    db: Db = None,
) -> None:
    """Print a new key. It is shown only this once, and from now on every request needs one."""
    with opened(db) as keep:
        output.say(keep.create_key(tenant=tenant, project=project, user_id=user))


@app.command("list")
def list_keys(db: Db = None, as_json: AsJson = False) -> None:
    """List every tenant's keys."""
    with opened(db, create=False) as keep:
        keys = keep.keys()
    if as_json:
        output.as_json(keys)
        return
    for key in keys:
        parts = {"tenant": key.tenant, "project": key.project, "user": key.user_id, "made": key.created_at.date()}
        parts["revoked"] = key.revoked_at.date() if key.revoked_at else None
        output.say(" · ".join([key.id, *(f"{name} {value}" for name, value in parts.items() if value)]))


@app.command()
def revoke(key: Annotated[str, Argument(help="The key, or its id from `keys list`.")], db: Db = None) -> None:
    """Refuse a key from the next request on."""
    with opened(db, create=False) as keep:
        keep.revoke_key(key)
    output.say("Revoked.")
