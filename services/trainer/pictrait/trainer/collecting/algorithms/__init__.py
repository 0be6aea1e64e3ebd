"""What a calibration asks, how many people it needs, and how their trait scores are pooled."""
