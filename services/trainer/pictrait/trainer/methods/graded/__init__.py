"""The taste method for `rate` questions: a graded response model. Start at `method.py`."""
