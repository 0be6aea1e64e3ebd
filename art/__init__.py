"""Draws the pictures of the starter deck."""
