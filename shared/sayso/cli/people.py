"""`sayso users` and `sayso keys`."""

import sys
from argparse import ArgumentParser, Namespace, _SubParsersAction
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sayso.cli.stacks import open_directory
from sayso.core.errors import Invalid, NotFound
from sayso.core.text import visible
from sayso.identity.directory import Directory
from sayso.identity.people import StoredUser
from sayso.local.state import DEFAULT_STATE

PROFILE = ("name", "email", "phone", "zone", "roles", "disabled")


def declare_users(parser: ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _command(commands, "list", list_users, "tenant")
    _command(commands, "disable", disable_user, "tenant", "user")
    add = _command(commands, "add", add_user, "tenant", "user")
    update = _command(commands, "update", update_user, "tenant", "user")
    for each in (add, update):
        each.add_argument("--name")
        each.add_argument("--email", help="where approval links go")
        each.add_argument("--phone", help="such as +12025550100")
        each.add_argument("--zone", help="such as Europe/Lisbon")
        each.add_argument("--role", dest="roles", action="append", metavar="ROLE", help="repeat for several")
    update.add_argument(
        "--no-roles", dest="roles", action="store_const", const=[], help="take every role away"
    )
    update.add_argument("--enable", dest="disabled", action="store_const", const=False, help="undo `disable`")


def declare_keys(parser: ArgumentParser) -> None:
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    _command(commands, "create", create_key, "tenant", "user").add_argument("--label", default="")
    _command(commands, "list", list_keys, "tenant", "user")
    _command(commands, "revoke", revoke_key, "tenant", "user", "key_id")


def add_user(directory: Directory, flags: Namespace) -> None:
    """Add a user, and the tenant if it is new."""
    if directory.user(flags.tenant, flags.user):
        raise Invalid(f"Tenant {flags.tenant} already has a user {flags.user}. Use `sayso users update`.")
    user = directory.put_user(flags.tenant, flags.user, **_profile(flags))
    if directory.tenant(flags.tenant) is None:
        directory.put_tenant(flags.tenant)
    _show_users([user])


def update_user(directory: Directory, flags: Namespace) -> None:
    """Change the fields given. Roles given replace those held."""
    _existing(directory, flags)
    _show_users([directory.put_user(flags.tenant, flags.user, **_profile(flags))])


def disable_user(directory: Directory, flags: Namespace) -> None:
    """Refuse a user's keys, tokens and links from now on."""
    _existing(directory, flags)
    _show_users([directory.put_user(flags.tenant, flags.user, disabled=True)])


def list_users(directory: Directory, flags: Namespace) -> None:
    """List a tenant's users."""
    _show_users(list(directory.users(flags.tenant)))


def create_key(directory: Directory, flags: Namespace) -> None:
    """Print a new API key."""
    print(directory.create_key(flags.tenant, flags.user, label=flags.label))
    print("Keep this key: only its hash is stored.", file=sys.stderr)


def list_keys(directory: Directory, flags: Namespace) -> None:
    """List a user's keys, by id."""
    rows = [(key.id, f"{key.created_at:%Y-%m-%d}", key.label) for key in _existing(directory, flags).keys]
    _show_table(("KEY_ID", "CREATED", "LABEL"), *rows)


def revoke_key(directory: Directory, flags: Namespace) -> None:
    """Refuse a key from now on."""
    directory.revoke_key(flags.tenant, flags.user, flags.key_id)
    print(f"Revoked {flags.key_id}.")


def _command(
    commands: "_SubParsersAction[ArgumentParser]",
    name: str,
    run: Callable[[Directory, Namespace], None],
    *positionals: str,
) -> ArgumentParser:
    parser = commands.add_parser(name, help=run.__doc__, description=run.__doc__)
    for positional in positionals:
        parser.add_argument(positional)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--stack", metavar="NAME", help="a stack on AWS, reached with your usual credentials")
    where.add_argument("--state", type=Path, default=DEFAULT_STATE, metavar="DIR", help="of a local stack")
    parser.set_defaults(run=lambda flags: run(open_directory(flags.stack, flags.state), flags))
    return parser


def _existing(directory: Directory, flags: Namespace) -> StoredUser:
    if user := directory.user(flags.tenant, flags.user):
        return user
    raise NotFound(f"Tenant {flags.tenant} has no user {flags.user}.")


def _profile(flags: Namespace) -> dict[str, Any]:
    return {name: value for name in PROFILE if (value := getattr(flags, name, None)) is not None}


def _show_users(users: list[StoredUser]) -> None:
    rows = [
        (u.id, u.name, u.email or "", ",".join(sorted(u.all_roles)), "disabled" if u.disabled else "active")
        for u in users
    ]
    _show_table(("USER", "NAME", "EMAIL", "ROLES", "STATUS"), *rows)


def _show_table(*rows: Sequence[str]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(visible("  ".join(map(str.ljust, row, widths)).rstrip()))
