"""What `parity.compare` looks at for each function.

There is one module for each of rcompat's families, of the same name. Its ``COUNTERPARTS`` maps a
function's name to its `Counterpart`.
"""
