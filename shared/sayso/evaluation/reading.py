"""A file of cases, as JSON Lines or a JSON array. All are checked before the model sees one."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import ValidationError

from sayso.core.assistant import Assistant
from sayso.core.errors import Invalid, explain
from sayso.evaluation.cases import Case

MOST_FAULTS = 5
START = re.compile(r"[^\s,]")


def read_cases(path: Path, assistants: Mapping[str, Assistant]) -> list[tuple[int, Case]]:
    """Each case, with the line that it starts on."""
    cases, faults = [], []
    try:
        for line, source in _values(path.read_text(encoding="utf-8-sig")):
            try:
                case = Case.model_validate_json(source)
                case.addressee(assistants)
                cases.append((line, case))
            except ValidationError as error:
                faults.append(f"line {line}: {explain(error).replace('Value error, ', '')}.")
            except Invalid as error:
                faults.append(f"line {line}: {error}")
    except OSError as error:
        raise Invalid(f"Cannot read {path}: {error.strerror}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        faults.append(f"line {line}: this is not UTF-8. Save the file as UTF-8.")
    except json.JSONDecodeError as error:
        faults.append(f"line {error.lineno}, column {error.colno}: {error.msg}. That is not JSON.")
    if faults:
        others = [f"And {len(faults) - MOST_FAULTS} more."] if faults[MOST_FAULTS:] else []
        raise Invalid(" ".join([f"{path},", *faults[:MOST_FAULTS], *others]))
    if not cases:
        raise Invalid(f"{path} has no cases.")
    return cases


def _values(text: str) -> Iterator[tuple[int, str]]:
    """The line and the text of each value. `json.loads` would not say where they are."""
    at, stop, line, counted = 0, len(text), 1, 0
    if text.lstrip().startswith("["):
        json.loads(text)
        at, stop = text.index("[") + 1, text.rindex("]")
    while found := START.search(text, at, stop):
        start = found.start()
        line, counted = line + text.count("\n", counted, start), start
        try:
            _, at = json.JSONDecoder().raw_decode(text, start)
        except json.JSONDecodeError as error:
            if error.lineno > line:  # a missing brace is noticed only on the next line
                error.msg += f", in the case that starts on line {line}"
            raise
        yield line, text[start:at]
