"""What `parity.compare` looks at for each function.

There is one module for each of rcompat's families, of the same name. Its ``COUNTERPARTS`` maps a
function's name to its `Counterpart`. It sets ``NEEDS_MATHS`` if its results are held to the bits
and R computes them with its maths library.
"""
