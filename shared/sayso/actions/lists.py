"""Each person's and each role's list of actions, so that listing costs the same in any size of table."""

from sayso.actions.action import Action, Status
from sayso.core.context import Caller
from sayso.identity.people import ADMIN
from sayso.store import Delete, Key, Placed, Put, Span, Store, Write, cursor, tenant_partition, user_partition

# What waits for a person is also listed apart, so that finding it never means paging through the past.
WAITING = {Status.PENDING, Status.UNKNOWN}


def relist(action: Action) -> list[Write]:
    """Bring the lists into line with the action, in the action's own commit."""
    tenant, ask = action.thread.tenant, action.ask
    partitions = {user_partition(tenant, action.requester), _role_partition(tenant, ADMIN)}
    if ask:
        partitions |= {user_partition(tenant, user) for user in ask.users}
        partitions |= {_role_partition(tenant, ask.role)} if ask.role else set()
    shelves = ["action", "waiting"] if action.status in WAITING else ["action"]
    place = f"{int(action.created_at.timestamp() * 1000):011x}#{action.id}"
    wanted = {Key(pk, f"{shelf}#{place}") for pk in partitions for shelf in shelves}
    had, action.listed = set(action.listed), sorted(wanted)
    return [
        *(Put(Placed(at=key), blind=True) for key in wanted - had),
        *(Delete(key) for key in had - wanted),
    ]


def nominate(
    store: Store, caller: Caller, *, status: Status | None, limit: int, after: str | None
) -> tuple[list[tuple[str, str | None]], bool]:
    """The newest ids on the caller's lists, each with its cursor, and whether there may be more."""
    tenant, user = caller.tenant.id, caller.user
    roles = [ADMIN] if ADMIN in user.roles else sorted(user.roles)
    places: set[str] = set()
    more = False
    for pk in (user_partition(tenant, user.id), *(_role_partition(tenant, role) for role in roles)):
        span = Span.under(pk, "waiting#" if status in WAITING else "action#")
        lines, last = store.page(Placed, span, limit=limit + 1, reverse=True, after=span.resume(after))
        places |= {line.at.sk for line in lines}
        more |= last is not None
    newest = sorted(places, reverse=True)[:limit]
    return [(sk.rpartition("#")[2], cursor(sk)) for sk in newest], more or len(places) > limit


def _role_partition(tenant: str, role: str) -> str:
    return tenant_partition(tenant, "role", role)
