"""A made-up clinic, for `sayso dev`."""

from datetime import time

from sayso import Context

from .assistant import clinic
from .records import Doctor, Hours

DOCTORS = [
    Doctor(
        id="okafor",
        name="Dr Juniper Okafor",
        specialty="general practice",
        also_called=("GP", "practitioner", "family", "check-up", "checkup"),
        general=True,
    ),
    Doctor(
        id="lindqvist",
        name="Dr Barnaby Lindqvist",
        specialty="dermatology",
        also_called=("dermatologist", "skin"),
    ),
    Doctor(
        id="thistledown",
        name="Dr Clementine Thistledown",
        specialty="paediatrics",
        also_called=("paediatrician", "pediatrician", "children", "child", "kids"),
    ),
]
WEEKDAYS = {weekday: [(time(9), time(17))] for weekday in range(5)}
SATURDAY = {5: [(time(9), time(13))]}


@clinic.seed
def open_the_clinic(ctx: Context) -> None:
    ctx.records.put(Hours(sessions=WEEKDAYS | SATURDAY))
    for doctor in DOCTORS:
        ctx.records.put(doctor)
