"""The two methods of designing a quiz, and the preparation that they share. All of it works on arrays."""
