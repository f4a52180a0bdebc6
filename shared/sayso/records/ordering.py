"""Values as text that sorts the way the values do."""

from datetime import UTC, date, datetime, time
from decimal import Decimal
from enum import Enum
from uuid import UUID

from sayso.core.errors import DefinitionError, RecordError

END = "\x01"  # closes each value, and sorts below all that a value can hold
_ESCAPES = str.maketrans({"\x00": "\x02\x02", "\x01": "\x02\x03", "\x02": "\x02\x04"})
_COMPLEMENT = str.maketrans("0123456789", "9876543210")


def encode(*values: object) -> str:
    return "".join(("0" if value is None else "1" + _text(value)) + END for value in values)


def _text(value: object) -> str:
    match value:
        case Enum():
            return _text(value.value)
        case str() | UUID():
            return str(value).translate(_ESCAPES)
        case int() | float() | Decimal():
            return _number(Decimal(repr(value) if isinstance(value, float) else value))
        case datetime():
            return _in_utc(value).isoformat(timespec="microseconds")
        case date() | time():
            return value.isoformat()
    raise DefinitionError(
        f"A {type(value).__name__} cannot be part of a key. Use text, a number, a date or an enum."
    )


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment
    except OverflowError:
        raise RecordError(f"{moment} is beyond the calendar.") from None


def _number(value: Decimal) -> str:
    if not value:
        return "1"
    digits = f"{value.adjusted() + 5_000_000:07d}" + "".join(map(str, value.as_tuple().digits)).rstrip("0")
    # Among negative numbers the larger magnitude comes first, and so does the longer of two that start alike.
    return "2" + digits if value > 0 else "0" + digits.translate(_COMPLEMENT) + "~"
