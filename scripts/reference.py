"""Writes docs/reference.md from the code: .venv/bin/python scripts/reference.py"""

import inspect
import json
import re
import sys
from pathlib import Path

from typer.main import get_command

from threadkeep import Threadkeep
from threadkeep.cli import app
from threadkeep.model.memories import Memory
from threadkeep.model.scope import ScopeRequest
from threadkeep.server import native
from threadkeep.settings import Settings

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
SHARED_OPTIONS = {"--db", "--tenant", "--project", "--json"}


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)


def summary(text):
    return " ".join(inspect.cleandoc(text or "").split("\n\n")[0].split())


def commands(group, path="threadkeep"):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
            continue
        spelled = [each.opts[0] if each.opts[0].startswith("-") else each.name.upper() for each in command.params]
        own = " ".join(f"`{each}`" for each in spelled if each not in SHARED_OPTIONS)
        yield f"`{path} {name}`", summary(command.help), own


def methods():
    for name, method in vars(Threadkeep).items():
        if inspect.isfunction(method) and not name.startswith("_"):
            _, *parameters = inspect.signature(method).parameters.values()
            spelled = ", ".join(f"**{each.name}" if each.kind == each.VAR_KEYWORD else each.name for each in parameters)
            yield f"`{name}({spelled})`", summary(method.__doc__)


def routes():
    for part in native.PARTS:
        for route in part.router.routes:
            yield f"`{min(route.methods)} /v1{route.path_format}`", summary(route.description)


def fields(model, inherited=()):
    schema = model.model_json_schema()
    for name, field in schema["properties"].items():
        if name not in inherited:
            choices = [
                value
                for each in (field, field.get("items", {}), *field.get("anyOf", ()))
                for value in each.get("enum", ())
            ]
            meaning = [field.get("description"), choices and "One of " + ", ".join(f"`{each}`" for each in choices)]
            default = f"`{json.dumps(field['default'])}`" if field.get("default") not in (None, [], {}) else ""
            yield name, "required" if name in schema.get("required", ()) else default, ". ".join(filter(None, meaning))


def types():
    names = dict.fromkeys(re.findall(r"\(`(\w+)`\)", inspect.getsource(Threadkeep)))
    for model in (ScopeRequest, *(vars(sys.modules[Threadkeep.__module__])[name] for name in names), Memory):
        scoped = model is not ScopeRequest and issubclass(model, ScopeRequest)
        rows = [(f"`{name}`", *rest) for name, *rest in fields(model, ScopeRequest.model_fields if scoped else ())]
        lead = "It also has the fields of `ScopeRequest`.\n\n" if scoped else ""
        yield f"### {model.__name__}\n\n{lead}{table(['Field', 'Default', 'Meaning'], rows)}"


def page():
    settings = [(f"`THREADKEEP_{name.upper()}`", *rest) for name, *rest in fields(Settings)]
    parts = [
        "# Reference",
        "`scripts/reference.py` writes this page from the code.",
        "## Commands",
        "Most also take `--db`, `--tenant`, `--project` and `--json`. `--help` explains each option.",
        table(["Command", "Does", "Arguments and options"], commands(get_command(app))),
        "## Settings",
        "Each is an environment variable, and in lower case without the prefix an argument of `Threadkeep()`.",
        table(["Variable", "Default", "Meaning"], settings),
        "## The `Threadkeep` class",
        "Keyword arguments are the fields of the type that a method names, or else of `ScopeRequest`.",
        table(["Method", "Does"], methods()),
        "## Native routes",
        "They take the same types: as the query of a GET or DELETE, and otherwise as the body. `/openapi.json` has "
        "every shape. An error is `{error, message, problems: [{place, message}], request_id}`.",
        table(["Route", "Does"], routes()),
        "## Types",
        *types(),
    ]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
