"""Choose the local stack's model: an endpoint of the user's, or the embedded one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import httpx2

from sayso.core.errors import SetupError

OPENAI_URL = "https://api.openai.com/v1"


@dataclass(frozen=True)
class Endpoint:
    name: str
    url: str
    guided: bool
    key: str | None = field(default=None, repr=False)
    embedded: bool = False


@contextmanager
def open_model(name: str | None, url: str | None, *, guided: bool) -> Iterator[Endpoint]:
    key = os.environ.get("OPENAI_API_KEY")
    url = url or os.environ.get("OPENAI_BASE_URL") or (OPENAI_URL if key else None)
    if url is None:
        from sayso.local.embedded import serve

        with serve(name) as model:
            yield Endpoint(model.name, model.url, guided=True, embedded=True)
        return

    name = name or os.environ.get("OPENAI_MODEL")
    if not name:
        raise SetupError(f"Which model at {url}? Pass --model or set OPENAI_MODEL.")
    _probe(url)
    yield Endpoint(name, url, guided, key)


def _probe(url: str) -> None:
    """Any answer will do: not every endpoint lists its models, and a completion costs money."""
    try:
        httpx2.get(f"{url.rstrip('/')}/models", timeout=5)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise SetupError(f"Cannot reach the model at {url}: {error}") from error
