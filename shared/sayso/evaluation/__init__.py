"""Scoring a real model on cases."""
