"""Sentences written for the guard, each in a scene that makes it false (`stop`) or harmless (`keep`).

A line that starts with "~ " is one that the guard is known to get wrong. It counts against the rates.
"""

import json
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.claims.tools import write_tool
from sayso.turn.claims import Deed, Evidence, review


@dataclass(frozen=True)
class Case:
    scene: str
    text: str
    false: bool
    known_wrong: bool
    evidence: Evidence

    @property
    def stopped(self) -> bool:
        return bool(review(self.text, self.evidence)[1])


def cases() -> Iterator[Case]:
    for path in sorted(Path(__file__).with_name("assistants").glob("*.toml")):
        assistant = tomllib.loads(path.read_text(encoding="utf-8"))
        tools = [write_tool(name, *about) for name, about in assistant.pop("tools").items()]
        for name, scene in assistant.items():
            deeds = [
                Deed(**{"result": None, "succeeded": True, "current": True} | deed)
                for deed in scene.get("deeds", ())
            ]
            evidence = Evidence(tools, deeds, list(map(json.dumps, scene.get("read", ()))), scene["message"])
            for verdict in ("stop", "keep"):
                for line in scene.get(verdict, "").splitlines():
                    text = line.removeprefix("~ ")
                    yield Case(f"{path.stem}/{name}", text, verdict == "stop", text != line, evidence)
