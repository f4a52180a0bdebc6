"""Reach the directory of a stack: the running local one, or one deployed on AWS."""

from pathlib import Path

import boto3
from botocore.exceptions import BotoCoreError, ClientError

from sayso.aws import Clients
from sayso.core.errors import SetupError
from sayso.identity.directory import Directory
from sayso.local.environment import point_at
from sayso.local.sources import STACK
from sayso.local.state import State
from sayso.store import Store


def open_directory(stack: str | None, folder: Path) -> Directory:
    if stack is None:
        state = State(folder)
        point_at(state.running(state.emulator)["endpoint"])
        stack = STACK
    try:
        resources = boto3.Session().client("cloudformation").describe_stack_resources(StackName=stack)
    except (BotoCoreError, ClientError) as error:
        raise SetupError(f"Cannot read the stack {stack}: {error}") from error
    names = {
        each["LogicalResourceId"]: each.get("PhysicalResourceId", "") for each in resources["StackResources"]
    }
    if not (names.get("Table") and names.get("Bucket")):
        raise SetupError(f"The stack {stack} was not made from Sayso's template.")
    return Directory(Store(Clients(), table=names["Table"], bucket=names["Bucket"]))
