"""Readers of a study's tables, which check them as they go."""
