"""Finds the sentences of a reply that claim a write for which the ledger has no success."""

from sayso.turn.claims.evidence import Deed, Evidence
from sayso.turn.claims.splitting import sentences
from sayso.turn.claims.support import unsupported

__all__ = ["Deed", "Evidence", "sentences", "unsupported"]
