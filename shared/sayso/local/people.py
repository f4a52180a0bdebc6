"""The three users that every local stack has."""

import json
from dataclasses import dataclass

from sayso.app.runtime import Runtime
from sayso.identity import tokens
from sayso.local.state import State, write_private


@dataclass(frozen=True)
class DemoUser:
    id: str
    name: str
    tenant: str
    phone: str
    roles: tuple[str, ...] = ()


DEMO_USERS = (
    DemoUser("member", "Mina Member", "demo", "+12025550101"),
    DemoUser("manager", "Marco Manager", "demo", "+12025550102", roles=("manager",)),
    DemoUser("outsider", "Olga Outsider", "elsewhere", "+12025550103"),
)


def enrol(runtime: Runtime, state: State) -> dict[str, dict[str, str | None]]:
    """Add whoever is missing, keeping changes made since. Returns each user's entry in dev.json."""
    directory = runtime.directory
    keys: dict[str, str] = json.loads(state.keys.read_text()) if state.keys.exists() else {}
    entries = {}
    for demo in DEMO_USERS:
        if directory.tenant(demo.tenant) is None:
            directory.put_tenant(demo.tenant)
        user = directory.user(demo.tenant, demo.id) or directory.put_user(
            demo.tenant,
            demo.id,
            name=demo.name,
            email=f"{demo.id}@example.com",
            phone=demo.phone,
            roles=demo.roles,
        )
        if tokens.digest(keys.get(demo.id, "")) not in {key.digest for key in user.keys}:
            keys[demo.id] = directory.create_key(demo.tenant, demo.id, label="sayso dev")
            write_private(state.keys, keys)
        if not user.disabled:
            runtime.seed(demo.tenant, demo.id)
        entries[demo.id] = {
            "key": keys[demo.id],
            "tenant": demo.tenant,
            "phone": user.phone,
            "email": user.email,
        }
    return entries
