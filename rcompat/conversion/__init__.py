"""Between R's objects and our values, calls and terms: what the families' R forms share."""
