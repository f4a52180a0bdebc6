"""`sayso mcp pull`."""

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from sayso.app.loading import load_assistants
from sayso.core.errors import DefinitionError, SetupError
from sayso.core.text import visible
from sayso.local.project.settings import find_project, require_project
from sayso.mounts import MCP, catalogue


def declare(parser: ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    pull = commands.add_parser("pull", help="write each server's tools to NAME.mcp.json, beside its module")
    pull.add_argument(
        "--assistant", action="append", default=[], metavar="FILE.py:NAME", help="instead of the project's"
    )
    pull.set_defaults(run=run)


def run(flags: Namespace) -> None:
    if project := (find_project if flags.assistant else require_project)(Path.cwd()):
        sys.path.insert(0, str(project.source))
    urls: dict[Path, str] = {}

    def secret(name: str) -> str:
        if value := os.environ.get(name) or (project and project.secrets().get(name)):
            return value
        raise SetupError(f"No value for the secret {name}: export it.")

    def pull(server: MCP) -> None:
        from sayso.mounts.remote import Remote

        if urls.setdefault(server.file, server.url) != server.url:
            raise DefinitionError(f"Two servers are named {server.label}. Rename one of them.")
        tools = Remote(server.label, server.url, server.authorization(secret), server.timeout).catalogue()
        _pin(server.file, tools)

    token = catalogue.PULL.set(pull)
    try:
        load_assistants(flags.assistant or (project.settings.assistants if project else []))
    finally:
        catalogue.PULL.reset(token)
    if not urls:
        raise SetupError("These assistants use no MCP server.")


def _pin(file: Path, tools: catalogue.Catalogue) -> None:
    before: catalogue.Catalogue = {}
    with suppress(DefinitionError):
        before = catalogue.read(file)
    try:
        catalogue.write(file, tools)
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}.") from error
    print(f"{os.path.relpath(file)}: {len(tools)} pinned")
    for name in sorted(tools.keys() | before.keys()):
        if tools.get(name) != before.get(name):
            change = "added" if name not in before else "changed" if name in tools else "removed"
            print(visible(f"  {change} {name}"))
        if name in tools and (fault := _fault(tools[name])):
            print(visible(f"  {name} may fail, because its schema cannot be read: {fault}"))


def _fault(tool: catalogue.Entry) -> str | None:
    from jsonschema import Draft202012Validator, SchemaError, validators

    schema = tool["inputSchema"]
    try:
        validators.validator_for(schema, default=Draft202012Validator).check_schema(schema)
    except SchemaError as error:
        return error.message
    return None
