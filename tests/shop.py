"""An assistant for tests. Its outside writes land in a file, where a test can count them."""

import json
import os
import time
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

from sayso import Ask, Assistant, Auto, Context, Deny, Record, Starter, ToolError

shop = Assistant(
    "shop",
    instructions="You help customers with their orders.",
    starters=[Starter("where", "Where is my order?", "Where is order A1?")],
)


class Wish(Record):
    text: str


shop.expose(Wish, write="everyone")


def effects(path=None):
    """Every outside write that has landed, from the file that SHOP_EFFECTS names."""
    file = Path(path or os.environ["SHOP_EFFECTS"])
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def land(ctx, tool, **arguments):
    with Path(os.environ["SHOP_EFFECTS"]).open("a") as file:
        file.write(json.dumps({"action": ctx.action_id, "tool": tool, **arguments}, default=str) + "\n")


def landed(ctx):
    return next((effect for effect in effects() if effect["action"] == ctx.action_id), None)


@shop.read
def find_order(ctx: Context, order_id: str) -> dict:
    """Look up one of the customer's orders."""
    if order_id == "missing":
        raise ToolError("No such order")
    return {"id": order_id, "owner": ctx.user.id, "tenant": ctx.tenant.id, "total": 40}


def who_approves(amount):
    if amount > 1000:
        return Deny("Refunds above 1000 go through the bank")
    return Ask(role="manager") if amount > 100 else Ask()


@shop.write(
    summary="Refund {amount} on order {order_id}",
    receipt="Refunded {amount} on order {order_id}.",
    approval=who_approves,
)
def refund(ctx: Context, order_id: str, amount: Decimal) -> dict:
    """Refund part or all of an order."""
    if order_id == "declined":
        raise ToolError("The card was declined")
    if order_id != "never-sent":
        land(ctx, "refund", order_id=order_id, amount=amount)
    if order_id in ("answer-lost", "never-sent"):
        raise TimeoutError("secret-host:5432 timed out")
    if order_id == "slow":
        time.sleep(30)
    return {"refunded": amount}


@refund.check
def positive(amount):
    if amount <= 0:
        raise ToolError("The amount must be above zero")


@refund.verify
def find_refund(ctx):
    if not (effect := landed(ctx)):
        raise ToolError("The bank has no such refund")
    return effect


@shop.write(summary="Send a card saying {text}", approval=Ask(expires=timedelta(hours=1)))
def send_card(ctx: Context, text: str) -> str:
    """Post a card. There is no way to see whether it was sent."""
    land(ctx, "send_card", text=text)
    if text == "answer-lost":
        raise TimeoutError
    return "posted"


@shop.write(summary="Ping {host}", approval=Auto())
def ping(ctx: Context, host: str) -> str:
    """Write outside without asking."""
    if host == "down":
        raise ToolError("The host is down")
    land(ctx, "ping", host=host)
    return "pong"


class Note(Record):
    text: str


@shop.write(summary="Note: {text}", approval=Auto(), records_only=True)
def add_note(ctx: Context, text: str) -> Note:
    """Keep a note."""
    ctx.records.increment("notes")
    return ctx.records.add(Note(text=text))


@shop.read(records_only=True)
def list_notes(ctx: Context) -> list[str]:
    """List the notes."""
    return sorted(note.text for note in ctx.records.each(Note))
