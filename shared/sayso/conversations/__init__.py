"""Conversations: a numbered log of turns and receipts, which is also their inbox."""
