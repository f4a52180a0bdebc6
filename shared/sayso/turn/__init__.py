"""One turn: from a stored message to a stored reply."""
