"""Importing history."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from threadkeep.cli import output, shown
from threadkeep.cli.options import AsJson, Db, Project, Tenant, given, opened
from threadkeep.errors import InvalidInput

if TYPE_CHECKING:
    from threadkeep.client import Client

app = Typer()

_COLLECTIONS = ("/api/v1/memories", "/api/v0/memories")  # what EverMemOS's importer is given


@app.command("import")
def import_export(
    source: Annotated[Path, Option("--input", help="A file, folder or zip, as it was downloaded.")],
    scene: Annotated[
        str | None, Option(metavar="assistant|group_chat", help="Needed where the format doesn't settle it.")
    ] = None,
    api_url: Annotated[
        str | None, Option(help="Send it to this server, with the key in THREADKEEP_API_KEY if it needs one.")
    ] = None,
    validate_only: Annotated[bool, Option("--validate-only", help="Check it, and store nothing.")] = False,
    format_: Annotated[str | None, Option("--format", help="By default, told from the content.")] = None,
    user: Annotated[str | None, Option(help='The end user who is "I" in a personal export.')] = None,
    names: Annotated[
        list[str] | None, Option("--map", metavar="NAME=ID", help="Give a person this id. May be repeated.")
    ] = None,
    timezone: Annotated[str | None, Option(help="For times without an offset, such as Europe/Berlin.")] = None,
    date_order: Annotated[str | None, Option(metavar="dmy|mdy|ymd", help="How to read 03/04/25.")] = None,
    group: Annotated[str | None, Option(help="The group id for an export that holds one conversation.")] = None,
    include_erased: Annotated[
        bool, Option("--include-erased", help="Bring back what was forgotten or erased.")
    ] = False,
    db: Db = None,
    tenant: Tenant = "default",
    project: Project = "default",
    as_json: AsJson = False,
) -> None:
    """Import chat history, and extract its memories. Running it again adds only what is new."""
    from threadkeep.formats.exports import survey
    from threadkeep.model.fields import checked
    from threadkeep.model.imports import ImportOptions

    options = given(scene=scene, format=format_, user=user, timezone=timezone, date_order=date_order, group_id=group)
    options["map"] = dict(map(_name_and_id, names or ()))
    if validate_only:
        (output.as_json if as_json else shown.validated)(survey(source, checked(ImportOptions, **options)))
        return
    if api_url and (db or tenant != "default"):
        raise InvalidInput(
            "--api-url goes without --db and --tenant: the server has its database, and a key its tenant."
        )
    with _client(api_url, project) if api_url else opened(db, tenant, project) as keep, output.progress_bar() as bar:
        summary = keep.import_file(source, include_erased=include_erased, progress=bar, **options)
    (output.as_json if as_json else shown.imported)(summary)


def _name_and_id(pair: str) -> tuple[str, str]:
    name, _, user_id = pair.rpartition("=")
    if not name.strip():
        raise InvalidInput(f'--map takes a name and an id, such as "Sam Lee=sam", and got "{pair}".')
    return name.strip(), user_id.strip()


def _client(url: str, project: str) -> "Client":
    from threadkeep.client import Client

    url = url.rstrip("/")
    for collection in _COLLECTIONS:
        url = url.removesuffix(collection)
    return Client(url, project=None if project == "default" else project)
