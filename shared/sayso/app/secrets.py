"""Secrets Manager, through Powertools' cache."""

from functools import cached_property
from typing import Any

from sayso.aws import Clients
from sayso.core.errors import SetupError

KEEP_SECONDS = 300  # so that a rotated secret is picked up without a deploy


class Secrets:
    def __init__(self, clients: Clients) -> None:
        self._clients = clients

    def get(self, name: str) -> str:
        from aws_lambda_powertools.utilities.parameters import GetParameterError

        try:
            value = self._provider.get(name, max_age=KEEP_SECONDS)
        except GetParameterError as error:
            raise SetupError(f"The secret {name} could not be read: {error}") from None
        return value.decode() if isinstance(value, bytes) else str(value)

    @cached_property
    def _provider(self) -> Any:
        from aws_lambda_powertools.utilities.parameters import SecretsProvider

        return SecretsProvider(boto3_client=self._clients("secretsmanager"))
