"""How often the embedded model picks the clinic's right tool, or none.

python -m benchmarks.tool_choice [--model SOURCE] [--cases FILE]
"""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path

from sayso.assistants.clinic import clinic
from sayso.core import clock
from sayso.core.errors import SetupError
from sayso.local.embedded import serve
from sayso.models.base import ModelReply, ModelRequest
from sayso.models.guided import GuidedModel
from sayso.models.openai_chat import OpenAIChat

CASES = Path(__file__).with_name("tool_choice_cases.json")
TARGET = 0.8
PATIENCE = 600


def ask(model: GuidedModel, text: str) -> ModelReply:
    request = ModelRequest(
        assistant=clinic,
        messages=[{"role": "user", "content": text}],
        tools=list(clinic.tools.values()),
        now=clock.now(),
        deadline=clock.Deadline.after(PATIENCE),
    )
    return model.complete(request)


def measure(model: GuidedModel, cases: dict[str, list[str]]) -> float:
    began = time.perf_counter()
    model.warm(clinic, clock.Deadline.after(PATIENCE))
    print(f"Read the clinic's lessons in {time.perf_counter() - began:.0f} s\n")

    right, seconds = 0, []
    for wanted, texts in cases.items():
        for text in texts:
            began = time.perf_counter()
            calls = ask(model, text).calls
            seconds.append(time.perf_counter() - began)
            chosen, arguments = (calls[0].name, calls[0].arguments) if calls else ("none", "")
            right += chosen == wanted
            verdict = "ok" if chosen == wanted else f"WRONG, wanted {wanted}"
            print(f"{verdict}: {text!r} -> {chosen} {arguments}", flush=True)

    print(f"\nRight tool: {right} of {len(seconds)} ({right / len(seconds):.0%}); the target is {TARGET:.0%}")
    print(f"Seconds a request: median {statistics.median(seconds):.1f}, longest {max(seconds):.1f}")
    return right / len(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="a GGUF file or a hub repository, in place of the default")
    parser.add_argument("--cases", type=Path, default=CASES, help="JSON: each tool's name and its requests")
    options = parser.parse_args()
    cases = json.loads(options.cases.read_text())
    try:
        with serve(options.model) as served:
            score = measure(GuidedModel(OpenAIChat(served.name, url=served.url)), cases)
    except SetupError as error:
        sys.exit(str(error))
    sys.exit(score < TARGET)


if __name__ == "__main__":
    main()
