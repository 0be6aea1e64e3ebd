"""Revisions of the trainer tables."""
