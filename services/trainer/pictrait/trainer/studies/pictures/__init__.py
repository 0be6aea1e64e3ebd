"""A study's pictures: adding, analyzing and curating them, and showing them in questions."""
