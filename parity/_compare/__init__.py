"""One call on both sides, compared step by step."""
