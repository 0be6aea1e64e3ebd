"""Tasks in which people rate faces."""
