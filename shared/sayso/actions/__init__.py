"""The ledger: every write, from its proposal to its receipt."""
