"""The jobs on rated faces."""
