"""`ctx.records`, on the table."""

from sayso.records.session import Mode, RecordSession

__all__ = ["Mode", "RecordSession"]
