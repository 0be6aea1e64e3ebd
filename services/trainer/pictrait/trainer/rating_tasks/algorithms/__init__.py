"""Who rates which faces, and how well they agree."""
