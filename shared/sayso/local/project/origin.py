"""Where this copy of Sayso came from. It is on no registry, where its bare name could be anyone's."""

import json
from importlib.metadata import distributions
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from sayso.core.errors import SetupError

ASK = "Pass --from with the path or URL of Sayso's wheel, checkout or git repository."


def installed_origin() -> str:
    """A URL that pip can install the same Sayso from, out of the installer's record (PEP 610)."""
    records = (each.read_text("direct_url.json") for each in distributions(name="sayso"))
    if not (text := next(records, None)):
        raise SetupError(f"This copy of Sayso does not say where it came from. {ASK}")
    record = json.loads(text)
    url: str = record["url"]
    if url.startswith("file:") and not (path := Path(url2pathname(urlsplit(url).path))).exists():
        raise SetupError(f"This copy of Sayso came from {path}, which is gone. {ASK}")
    if vcs := record.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return f"{url}#subdirectory={folder}" if (folder := record.get("subdirectory")) else url


def given_origin(place: str) -> str:
    if "://" in place:
        return f"git+{place}" if place.endswith(".git") and not place.startswith("git+") else place
    if not Path(place).exists():
        raise SetupError(f"There is nothing at {place}. {ASK}")
    return Path(place).resolve().as_uri()
