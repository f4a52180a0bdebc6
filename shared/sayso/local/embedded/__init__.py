"""A small model that runs on this machine, for trying things out without an account anywhere."""

from sayso.local.embedded.server import ServedModel, serve
from sayso.local.embedded.sources import DEFAULT_SOURCE
from sayso.local.embedded.warming import warm_up

__all__ = ["DEFAULT_SOURCE", "ServedModel", "serve", "warm_up"]
