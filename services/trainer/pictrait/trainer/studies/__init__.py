"""Stored studies: their people, preferences and pictures, and the jobs that bring them in."""
