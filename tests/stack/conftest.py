import pytest

from sayso.testing import ScriptedModel
from tests.stack.dev import Dev, obedient


@pytest.fixture(scope="session")
def obedient_model():
    with ScriptedModel(otherwise=obedient) as model:
        yield model


@pytest.fixture(scope="session")
def stack(obedient_model, tmp_path_factory):
    """One running stack, shared by every test that does not stop it."""
    secrets = {"OPENAI_API_KEY": "the-models-own-key", "LAB_TOKEN": "the-labs-own-token"}
    with Dev(tmp_path_factory.mktemp("stack"), obedient_model, "--secret", "LAB_TOKEN", **secrets) as dev:
        yield dev.start()
