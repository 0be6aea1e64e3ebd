"""The Big Five deck: illustrated statements, and the numbers fitted to real people's answers. Start at `content.py`."""
