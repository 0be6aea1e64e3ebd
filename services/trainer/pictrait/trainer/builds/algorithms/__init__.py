"""A build on arrays: draft a quiz, validate it and explain it. Start at `build.py`."""
