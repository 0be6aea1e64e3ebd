"""Building a quiz from a study."""
