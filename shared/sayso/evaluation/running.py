"""A run of many cases on the model that `sayso dev` would use."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from sayso.core.assistant import Assistant
from sayso.core.errors import ModelError, OutOfTime, SaysoError, SetupError
from sayso.evaluation.asking import PATIENCE
from sayso.evaluation.cases import Case
from sayso.evaluation.scoring import Outcome, score
from sayso.local.model import open_model
from sayso.models.base import Model
from sayso.models.guided import GuidedModel
from sayso.models.openai_chat import OpenAIChat


@contextmanager
def real_model(name: str | None, url: str | None, *, guided: bool) -> Iterator[Model]:
    with open_model(name, url, guided=guided) as endpoint:
        model = OpenAIChat(endpoint.name, url=endpoint.url, key=lambda: endpoint.key)
        yield GuidedModel(model) if endpoint.guided else model


def run_cases(
    model: Model, assistants: Mapping[str, Assistant], cases: Sequence[tuple[int, Case]], *, seed: bool
) -> Iterator[tuple[int, Outcome]]:
    """An outage stops the run: counted as misses, it would pass for a score."""
    for line, case in cases:
        try:
            yield line, score(model, case.addressee(assistants), case, seed=seed)
        except OutOfTime:
            raise ModelError(f"Stopped at line {line}: no answer came in {PATIENCE} seconds.") from None
        except SaysoError as error:
            raise SetupError(f"Stopped at line {line}: {error}") from error
