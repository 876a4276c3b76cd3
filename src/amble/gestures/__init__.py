"""Firing a character's moves from a player's body."""
