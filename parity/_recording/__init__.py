"""Recordings of R scripts: making one, reading it, and replaying its calls in Python."""
