"""An assistant whose tools show what the deployed template does."""

import os
from datetime import timedelta

import boto3
from botocore.exceptions import ClientError

from sayso import Ask, Assistant, Auto, Context

lab = Assistant("lab", instructions="Do as you are told.")


@lab.write(summary="Hurry", approval=Ask(expires=timedelta(seconds=2)))
def hurry(ctx: Context) -> None:
    """Expire almost at once."""


@lab.write(summary="Measure the secret", approval=Auto())
def measure_secret(ctx: Context) -> int:
    """Use a secret without showing it."""
    return len(ctx.secret("LAB_TOKEN"))


@lab.write(summary="Count the table's items", approval=Auto())
def count_items(ctx: Context) -> str:
    """Make a call that no role allows."""
    try:
        return str(boto3.client("dynamodb").scan(TableName=os.environ["SAYSO_TABLE"])["Count"])
    except ClientError as error:
        return error.response["Error"]["Code"]


@lab.write(summary="Break", approval=Auto())
def break_down(ctx: Context) -> None:
    """Fail in a way that nobody planned."""
    raise ZeroDivisionError("the lab is on fire")
