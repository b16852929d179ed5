"""Filters, transformations and dummy columns, as in Max Kuhn's caret."""
