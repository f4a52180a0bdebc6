"""Guided mode: tool calling for a model too small to be trusted with it.

The model makes two constrained choices: which tool, then which of the user's words are its
arguments. Everything that the user reads is written by code.
"""

from sayso.models.guided.model import GuidedModel

__all__ = ["GuidedModel"]
