"""What builds the wheel. None of it is installed."""
