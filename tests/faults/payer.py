"""An assistant with one tool for each kind of write. Outside payments land in the director's process."""

from datetime import datetime, timedelta

from sayso import Ask, Assistant, Auto, Context, Record, ToolError
from tests.faults import hook

payer = Assistant("payer", instructions="Pay as you are told.")

POLICIES = {
    "nobody": Auto(),
    "member": Ask(),
    "manager": Ask(role="manager"),
    "member, at once": Ask(expires=timedelta(minutes=5)),
}


class Payment(Record):
    action: str
    at: datetime
    reversal: bool
    order: dict


def payment(ctx, order):
    return Payment(action=ctx.action_id, at=ctx.now, reversal=bool(ctx.undoes), order=order)


def send(ctx, kind, order):
    sent = payment(ctx, order).model_dump()
    hook.through_faults("Pay", kind, sent, lambda: hook.ask("pay", sent, kind == "idempotent"))


def find(ctx):
    found = hook.through_faults("Find", "", ctx.action_id, lambda: hook.ask("find", ctx.action_id))
    if found is False:
        raise ToolError("The bank has no such payment")
    return found


def record(ctx, order):
    ctx.records.increment(order["reference"])
    ctx.records.add(payment(ctx, order))


def write(**options):
    return payer.write(
        summary=lambda order: f"Pay {order['amount']} to {order['payee']} ({order['memo']})",
        approval=lambda order: POLICIES[order["ask"]],
        **options,
    )


@write()
def verified(ctx: Context, order: dict) -> None:
    """Pay through a bank that can be asked what it has received."""
    send(ctx, "verified", order)


@verified.undo
def take_back(ctx, order):
    send(ctx, "reversal", order)


verified.verify(find)
take_back.verify(find)


@write(idempotent=True)
def idempotent(ctx: Context, order: dict) -> None:
    """Pay through a bank that ignores an action id that it has seen."""
    send(ctx, "idempotent", order)


@write()
def blind(ctx: Context, order: dict) -> None:
    """Pay through a bank that does neither."""
    send(ctx, "blind", order)


@write(records_only=True)
def recorded(ctx: Context, order: dict) -> None:
    """Pay in our own books."""
    record(ctx, order)


recorded.undo(record)
