"""Background work. The table says what is owed; queues only make it happen sooner."""

from sayso.jobs.dispatch import Jobs, Wake
from sayso.jobs.sweeper import sweep

__all__ = ["Jobs", "Wake", "sweep"]
