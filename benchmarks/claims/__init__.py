"""How many false claims the claim guard catches, and how many honest replies it disturbs."""
