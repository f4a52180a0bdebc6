"""A user's own project: its settings, its files, and the SAM application made from it."""
