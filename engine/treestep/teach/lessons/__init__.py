"""Guided lessons. Each is a file in texts/; the engine fills in every number and right answer."""
