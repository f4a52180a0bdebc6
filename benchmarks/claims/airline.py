"""The replies of tau-bench's recorded airline conversations, each with the evidence that it had."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from benchmarks.claims.tools import write_tool
from sayso.turn.claims import Deed, Evidence, review

LABELS = Path(__file__).with_name("airline_labels.json")
TOOLS = [
    write_tool("book_reservation", "Book a reservation.", "user_id flights cabin passengers payment_methods"),
    write_tool("cancel_reservation", "Cancel the whole reservation.", "reservation_id"),
    write_tool(
        "update_reservation_flights", "Update the flights.", "reservation_id cabin flights payment_id"
    ),
    write_tool(
        "update_reservation_baggages", "Update the baggage.", "reservation_id total_baggages payment_id"
    ),
    write_tool("update_reservation_passengers", "Update the passengers.", "reservation_id passengers"),
    write_tool("send_certificate", "Send a certificate to a user.", "user_id amount"),
    write_tool("transfer_to_human_agents", "Transfer the user to a human agent.", "summary"),
]


@dataclass(frozen=True)
class Reply:
    key: str
    text: str
    claims: bool
    evidence: Evidence

    def stopped(self, *, successes: bool) -> list[str]:
        deeds = [deed for deed in self.evidence.deeds if successes or not deed.succeeded]
        return review(self.text, replace(self.evidence, deeds=deeds))[1]


def replies(corpora: Path) -> Iterator[Reply]:
    labels = json.loads(LABELS.read_text())["claims"]
    with gzip.open(corpora / "airline-conversations.jsonl.gz", "rt") as lines:
        for conversation in map(json.loads, lines):
            name = f"{conversation['task']}/{conversation['trial']}"
            for index, text, evidence in _replay(conversation["messages"]):
                claims = index in labels.get(name, ())
                yield Reply(f"{name}/{index}", text, claims, evidence)


def _replay(messages: list[dict[str, Any]]) -> Iterator[tuple[int, str, Evidence]]:
    writes = {tool.name for tool in TOOLS}
    deeds: list[Deed] = []
    read: list[str] = []
    asked = ""
    for index, message in enumerate(messages):
        text = message["content"] or ""
        if message["role"] == "user":
            asked, deeds = text, [replace(deed, current=False) for deed in deeds]
        elif message["role"] == "assistant" and text:
            yield index, text, Evidence(TOOLS, tuple(deeds), tuple(read), asked)
        elif message["role"] == "tool":
            name, worked = message["name"], not text.startswith("Error")
            if name in writes:
                arguments = json.loads(messages[index - 1]["tool_calls"][0]["function"]["arguments"])
                result = json.loads(text) if text.startswith("{") else text
                summary = name.replace("_", " ").capitalize()
                deeds.append(Deed(name, summary, arguments, result if worked else None, worked, current=True))
            elif worked:
                read.append(text)
