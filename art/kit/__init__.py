"""The shapes, people, props and backdrops that scenes are made of."""
