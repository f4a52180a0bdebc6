"""An assistant with one write of each kind, whose outside world is a list."""

from datetime import timedelta

from sayso import Ask, Assistant, Auto, Context, Record, ToolError

TOOLS = ["verified", "blind", "keyed", "unasked", "booked"]


class Payment(Record, name="BankPayment"):
    action: str
    amount: int
    undoes: str = ""


def approvers(amount):
    """Whose approvals an amount needs, all of them. This is the oracle's own copy of the policy."""
    return {"manager", "director"} if amount > 500 else {"member"}


def policy(amount):
    hour = timedelta(hours=1)
    return Ask(role="manager", quorum=2, expires=hour) if amount > 500 else Ask(expires=hour)


def declined(amount):
    return amount % 7 == 0


def make_bank(world, landed: list[Payment], version):
    bank = Assistant("bank", instructions="")

    def payment(ctx, amount):
        return Payment(action=ctx.action_id, amount=amount, undoes=ctx.undoes)

    def has_landed(ctx):
        return any(each.action == ctx.action_id for each in landed)

    def send(ctx: Context, amount: int, *, keyed=False):
        if declined(amount):
            raise ToolError("Declined")
        world.tap("land", {}, lambda: (keyed and has_landed(ctx)) or landed.append(payment(ctx, amount)))

    def find(ctx):
        if not has_landed(ctx):
            raise ToolError("Not there")
        return True

    def write(name, **options):
        return bank.write(
            **{"summary": f"{name} {{amount}}", "approval": policy, "version": version} | options
        )

    @write("Verified")
    def verified(ctx: Context, amount: int):
        """Pay."""
        send(ctx, amount)

    @write("Blind")
    def blind(ctx: Context, amount: int):
        """Pay."""
        send(ctx, amount)

    @write("Keyed", idempotent=True)
    def keyed(ctx: Context, amount: int):
        """Pay."""
        send(ctx, amount, keyed=True)

    @write("Unasked", approval=Auto())
    def unasked(ctx: Context, amount: int):
        """Pay."""
        send(ctx, amount)

    @write("Booked", records_only=True)
    def booked(ctx: Context, amount: int):
        """Pay."""
        ctx.records.add(payment(ctx, amount))

    verified.verify(find)
    verified.undo(lambda ctx, amount: send(ctx, amount)).verify(find)
    unasked.undo(lambda ctx, amount: send(ctx, amount))
    booked.undo(lambda ctx, amount: ctx.records.add(payment(ctx, amount)))
    return bank
