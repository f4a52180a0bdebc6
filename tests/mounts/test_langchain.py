import json
from datetime import date
from decimal import Decimal
from itertools import count
from typing import Annotated

import pytest
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import (
    BaseTool,
    InjectedToolArg,
    InjectedToolCallId,
    StructuredTool,
    Tool,
    ToolException,
    tool,
)
from pydantic import BaseModel, Field, field_validator

from sayso import Ask, Assistant, Auto, DefinitionError
from sayso.mounts import LangChain
from sayso.testing import call
from tests.mounts.desk import told


def echo(schema, name="echo", description="Return the arguments."):
    return StructuredTool(name=name, description=description, args_schema=schema, func=lambda **given: given)


@tool
def pay(
    amount: Decimal,
    customer: Annotated[str, InjectedToolArg],
    key: Annotated[str, InjectedToolCallId],
    config: RunnableConfig,
) -> str:
    """Pay out."""
    return f"{amount!r} {customer} {config['configurable'].get('tenant')} {key}"


def test_the_manuals_one_line_gates_writes_and_runs_reads(world, examples):
    exec(examples[0], names := {})
    world.deploy(names["shop"])
    world.say("When?", None, call("opening_hours", day="Monday"), "From 9.")
    assert told(world)["data"] == "9 to 5"
    action = world.propose("send_voucher", email="ana@example.com")
    assert (action["status"], action["arguments"]) == ("pending", {"email": "ana@example.com", "amount": 5})
    assert world.carry_out(action)["result"] == {"code": "GIFT-5"}


def test_injected_arguments_come_from_ctx_and_never_from_the_model(world, bank):
    source = LangChain(
        pay,
        inject={"customer": lambda ctx: ctx.user.id},
        config=lambda ctx: {"configurable": {"tenant": ctx.tenant.id}},
    )
    bank.write(approval=lambda amount: Ask() if amount > 10 else Auto())(source["pay"])
    assert world.say("Pay", None, call("pay", amount=20, customer="manager"))["actions"] == []
    action = world.carry_out(world.propose("pay", amount="20.10"))
    assert action["result"] == f"Decimal('20.10') member acme {action['id']}"


def test_async_single_input_and_subclassed_tools_run(world, bank):
    @tool
    async def double(number: int) -> int:
        """Double a number."""
        return 2 * number

    class Weekday(BaseTool):
        name: str = "weekday"
        description: str = "Name the day."

        def _run(self, day: date):
            return f"{day:%A}"

    bank.mount(LangChain(double, Weekday(), Tool("shout", str.upper, "Shout.")), approval=Auto())
    assert world.propose("double", number=4)["result"] == 8
    assert world.propose("weekday", day="2027-01-04")["result"] == "Monday"
    assert world.propose("shout", tool_input="hi")["result"] == "HI"


def test_a_default_of_none_that_its_type_does_not_allow_still_runs(world, bank):
    @tool
    def note(text: str = None) -> list:  # noqa: RUF013
        """Take a note."""
        return [text]

    bank.mount(LangChain(note), approval=Auto())
    assert world.propose("note")["result"] == [None]


def test_what_runs_is_what_was_shown_under_an_alias_or_from_a_factory(world, bank):
    class Letter(BaseModel):
        sender: str = Field(alias="from")
        serial: int = Field(default_factory=count().__next__)

    bank.mount(LangChain(echo(Letter)))
    action = world.propose("echo", from_="ana")
    shown = action["arguments"]["serial"]
    assert world.carry_out(action)["result"] == {"sender": "ana", "serial": shown}


@pytest.mark.parametrize(
    ("kind", "status"), [("refuse", "failed"), ("invalid", "failed"), ("crash", "unknown")]
)
def test_only_a_refusal_is_a_definite_failure_whatever_handlers_are_set(world, bank, kind, status):
    class Job(BaseModel):
        kind: str

        @field_validator("kind")
        @classmethod
        def is_valid(cls, kind):
            assert kind != "invalid"
            return kind

    def work(kind):
        if kind == "refuse":
            raise ToolException("Out of stock")
        Job(kind=None)

    handlers = {"handle_tool_error": True, "handle_validation_error": True}
    bank.mount(LangChain(StructuredTool(name="work", description="", args_schema=Job, func=work, **handlers)))
    assert world.carry_out(world.propose("work", kind=kind))["status"] == status


def test_awkward_names_are_changed_for_the_model_and_changed_back_for_the_tool(world, bank):
    names = ["more", "more_", "replaces", "ctx", "from", "due-date", "2fa"]
    ours = ["more__", "more_", "replaces_", "ctx_", "from_", "due_date", "_2fa"]
    bank.mount(LangChain(echo({"properties": {name: {"type": "string"} for name in names}}, "mail.send")))
    action = world.propose("mail_send", **dict(zip(ours, names, strict=True)))
    assert world.carry_out(action)["result"] == {name: name for name in names}


def test_a_json_schema_is_enforced_through_references_that_the_model_never_sees(world, bank):
    node = {"type": "object", "properties": {"size": {"maximum": 9}, "next": {"$ref": "#/definitions/Node"}}}
    bank.mount(LangChain(echo({"$ref": "#/definitions/Node", "definitions": {"Node": node}})))
    assert world.say("Go", None, call("echo", next={"next": {"size": 10}}))["actions"] == []
    assert "next.next.size: 10 is greater than" in told(world)["error"]
    assert "$ref" not in json.dumps(world.model.requests[-1]["tools"])


def test_a_schema_of_alternatives_is_offered_as_one_object_and_enforced_as_it_is(world, bank):
    card = {"properties": {"kind": {"const": "card"}, "fee": {"default": 2}}}
    cash = {"properties": {"kind": {"const": "cash"}}, "additionalProperties": False}
    bank.mount(LangChain(echo({"oneOf": [card, cash]})))
    assert world.say("Go", None, call("echo", kind="cash", fee=1))["actions"] == []
    offered = world.model.requests[-1]["tools"][0]["function"]["parameters"]["properties"]
    assert offered["kind"] == {"anyOf": [{"const": "card"}, {"const": "cash"}]}
    assert world.propose("echo", kind="cash")["arguments"] == {"kind": "cash"}


def test_null_is_sent_only_where_the_schema_allows_it_and_hooks_see_none(world, bank):
    properties = {"owner": {"type": ["string", "null"]}, "note": {"type": "string", "default": None}}
    bank.mount(LangChain(echo({"properties": properties})), summary="{owner}, {note}", receipt="Noted {note}")
    action = world.carry_out(world.propose("echo", owner=None, note=None))
    assert (action["result"], action["receipt"]) == ({"owner": None}, "Noted None")


def test_an_open_schema_takes_further_arguments_but_none_that_is_injected_or_renamed(world, bank):
    schema = {"properties": {"user": {}, "from": {}}, "required": ["user"], "additionalProperties": True}
    bank.mount(LangChain(echo(schema), inject={"user": lambda ctx: ctx.user.id}))
    action = world.propose("echo", colour="red")
    for name in ("user", "from"):
        assert world.member.decide(action, arguments={name: "manager"}).status == 422
    assert world.carry_out(action)["result"] == {"colour": "red", "user": "member"}


def test_a_deploy_that_changes_the_schema_fails_what_waits(world, bank):
    bank.mount(LangChain(echo({"properties": {"amount": {"type": "integer"}}})))
    action = world.propose("echo", amount=5)
    changed = Assistant("bank", instructions="")
    changed.mount(LangChain(echo({"properties": {"amount": {"type": "number"}}})))
    world.deploy(changed)
    assert "changed after this was proposed" in world.carry_out(action)["error"]


def test_every_tool_gets_a_name_of_its_own_and_a_description_that_providers_take():
    names = ["a_b", "a.b", "a/b", "x" * 70, "x" * 71, "查询", "删除"]
    bank = Assistant("bank", instructions="")
    bank.mount(LangChain(*(echo({}, name, "word " * 500 * (name != "a_b")) for name in names)))
    assert len(bank.tools) == len(names)
    assert bank.tools["a_b"].description == "a b"


@pytest.mark.parametrize(
    ("mount", "complaint"),
    [
        (lambda bank: bank.mount(LangChain(pay)), "supply `customer` with inject"),
        (lambda bank: LangChain(pay, inject={"custmer": str}), "no tool has an argument `custmer`"),
        (lambda bank: bank.mount(LangChain(echo({})), reads=["ecko"]), "no tool ecko. It has: echo"),
        (lambda bank: bank.mount(LangChain(echo({})), records_only=True), "cannot be `records_only`"),
        (lambda bank: [bank.mount(LangChain(echo({}))) for _ in "12"], "`prefix`"),
        (lambda bank: bank.mount([pay]), r"mount\(LangChain"),
        (lambda bank: LangChain([pay]), "one by one"),
        (lambda bank: bank.mount(LangChain(echo({"$ref": "other.json"}))), "refers to other.json"),
        (lambda bank: bank.mount(LangChain(echo({"properties": None}))), "echo cannot be mounted"),
    ],
)
def test_a_mistake_is_named_at_import(mount, complaint):
    with pytest.raises(DefinitionError, match=complaint):
        mount(Assistant("bank", instructions=""))
