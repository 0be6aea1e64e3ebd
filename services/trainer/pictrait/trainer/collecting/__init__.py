"""Collecting a study's people with a quiz, which is called a calibration."""
