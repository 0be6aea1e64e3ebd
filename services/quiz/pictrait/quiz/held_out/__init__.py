"""The people behind a version's report: their rows, kept beside the attempts so that one delete erases both."""
