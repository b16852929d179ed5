"""The compiled side: plain arrays in and out, and nothing of R's interface."""
