"""R itself: the random stream, factors, sums, printing and conditions."""
