"""MCP over standard input and output."""

from typing import Annotated

from typer import Option, Typer

from threadkeep.cli.options import Db, Project, Tenant, opened

app = Typer()


@app.command()
def mcp(
    user: Annotated[str, Option(help="The end user whose memory the model gets.")],
    db: Db = None,
    tenant: Tenant = "default",
    project: Project = "default",
) -> None:
    """Serve one end user's memory to an MCP client that starts this command."""
    from threadkeep.engine import worker
    from threadkeep.mcp import create_server
    from threadkeep.model.fields import checked
    from threadkeep.model.scope import Caller, ScopeRequest

    checked(ScopeRequest, user_id=user)
    with opened(db) as keep, worker.running(keep.engine):
        engine = keep.engine.acting_as(Caller(tenant, project, user))
        create_server(lambda _: engine).run()
