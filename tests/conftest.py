import os
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import pytest
import time_machine
from moto import mock_aws

from sayso import Assistant
from sayso.aws import Clients
from sayso.testing import ScriptedModel
from tests.world import World

# Nothing that a test runs may find a real account or provider.
for name in [name for name in os.environ if name.startswith(("AWS_", "OPENAI_"))]:
    del os.environ[name]
os.environ.update(
    AWS_ACCESS_KEY_ID="testing",
    AWS_SECRET_ACCESS_KEY="testing",
    AWS_DEFAULT_REGION="us-east-1",
    AWS_EC2_METADATA_DISABLED="true",
    AWS_CONFIG_FILE=os.devnull,
    AWS_SHARED_CREDENTIALS_FILE=os.devnull,
)

MONDAY_MORNING = datetime(2027, 1, 4, 8, 0, tzinfo=UTC)


@pytest.fixture(scope="session")
def aws():
    return Clients()


@pytest.fixture
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture
def new_world(aws, model, tmp_path, monkeypatch):
    """For tests that need more than one world in turn."""
    effects = tmp_path / "effects"
    monkeypatch.setenv("SHOP_EFFECTS", str(effects))

    @contextmanager
    def make():
        effects.unlink(missing_ok=True)
        model.script.clear()
        model.requests.clear()
        with (
            mock_aws(config={"core": {"reset_boto3_session": False}}),
            time_machine.travel(MONDAY_MORNING) as time,
        ):
            keys = {"pk": "S", "sk": "S", "due_shard": "S", "due_at": "N"}
            aws("s3").create_bucket(Bucket="sayso")
            aws("dynamodb").create_table(
                TableName="sayso",
                BillingMode="PAY_PER_REQUEST",
                AttributeDefinitions=[
                    {"AttributeName": name, "AttributeType": kind} for name, kind in keys.items()
                ],
                KeySchema=key_schema("pk", "sk"),
                GlobalSecondaryIndexes=[
                    {
                        "IndexName": "due",
                        "KeySchema": key_schema("due_shard", "due_at"),
                        "Projection": {"ProjectionType": "INCLUDE", "NonKeyAttributes": ["job", "tries"]},
                    }
                ],
            )
            yield World(model, time, aws)

    return make


@pytest.fixture
def world(new_world):
    with new_world() as world:
        yield world


@pytest.fixture
def bank(world):
    """An assistant for a test to add tools to. The model has a stock answer for any follow-up."""
    assistant = Assistant("bank", instructions="")
    world.deploy(assistant)
    world.model.otherwise = "I see."
    return assistant


@pytest.fixture(scope="session")
def corpora():
    if not (folder := os.environ.get("SAYSO_CORPORA")):
        pytest.skip("SAYSO_CORPORA does not name the folder of public test data")
    return Path(folder)


def key_schema(partition, sort):
    return [{"AttributeName": partition, "KeyType": "HASH"}, {"AttributeName": sort, "KeyType": "RANGE"}]
