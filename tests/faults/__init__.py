"""Faults injected into the local stack from outside, and an audit of what is left. See docs/proof.md."""
