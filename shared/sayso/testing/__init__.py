"""Help for testing assistants."""

from sayso.testing.scripted import ScriptedModel, call, calls

__all__ = ["ScriptedModel", "call", "calls"]
