"""What the clinic stores. Each tenant is one clinic."""

from datetime import time
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, Field

from sayso import Context, Record


def _opens_first(session: tuple[time, time]) -> tuple[time, time]:
    opens, closes = session
    if opens.tzinfo or closes.tzinfo or opens >= closes:
        raise ValueError("a session opens before it closes, and its times have no offset")
    return session


Weekday = Annotated[int, Field(ge=0, le=6)]
Session = Annotated[tuple[time, time], AfterValidator(_opens_first)]


class Doctor(Record, scope="tenant", name="clinic.Doctor"):
    name: str
    specialty: str
    also_called: tuple[str, ...] = ()
    """Other words that patients use for the specialty."""
    general: bool = False
    """Sees patients who ask for nobody in particular."""


class Hours(Record, scope="tenant", name="clinic.Hours"):
    id: Literal["hours"] = "hours"
    sessions: dict[Weekday, list[Session]] = Field(default_factory=dict)
    """When the clinic opens and closes on each weekday, by its own clock. Monday is 0."""
    slot_minutes: int = Field(default=30, gt=0)

    @classmethod
    def of(cls, ctx: Context) -> "Hours":
        return ctx.records.get(cls, "hours") or cls()


class Booking(
    Record,
    scope="tenant",
    name="clinic.Booking",
    indexes={"by_patient": ("user_id", "start"), "by_doctor": ("doctor", "start")},
    unique=[("doctor", "start")],  # This key, and not the check before it, settles a race for a slot.
):
    user_id: str
    doctor: str
    start: AwareDatetime
