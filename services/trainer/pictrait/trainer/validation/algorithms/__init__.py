"""Held-out accuracy, on arrays. Start at `examination.py`."""
