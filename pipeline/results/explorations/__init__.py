"""Stored explorations: printing them, auditing them, and writing their farthest positions."""
