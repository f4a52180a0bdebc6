"""A clinic's front desk: doctors, hours, free slots and bookings."""

from . import booking, demo, enquiries
from .assistant import clinic

__all__ = ["booking", "clinic", "demo", "enquiries"]
