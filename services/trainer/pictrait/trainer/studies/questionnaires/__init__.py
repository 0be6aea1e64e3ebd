"""Text questionnaires: those that are built in, those that researchers bring, and their scores."""
