"""Arrays as bare pointers inside kernels.

A tree's nodes are so small that Numba's array descriptors and its handling of negative indices
would cost as much as the work. With ``NUMBA_BOUNDSCHECK=1`` the arrays stay arrays, so that the
same code runs with every access checked. All arrays must be contiguous vectors that Python holds.
"""

from typing import Any

import numba
from numba import types
from numba.extending import intrinsic


def _bare_type(of: Any) -> Any:
    if isinstance(of, types.Array) and not numba.config.BOUNDSCHECK:
        return types.CPointer(of.dtype)
    if isinstance(of, types.BaseNamedTuple):
        return types.BaseTuple.from_types([_bare_type(field) for field in of], of.instance_class)
    return of


def _bare_value(context: Any, builder: Any, of: Any, value: Any) -> Any:
    if isinstance(of, types.Array):
        array = context.make_array(of)(context, builder, value)
        if not numba.config.BOUNDSCHECK:
            return array.data
        # Without an owner it is never counted, so that inner routines may return parts of it.
        array.meminfo = array.meminfo.type(None)
        return array._getvalue()
    if isinstance(of, types.BaseNamedTuple):
        fields = [
            _bare_value(context, builder, field, builder.extract_value(value, position))
            for position, field in enumerate(of)
        ]
        return context.make_tuple(builder, _bare_type(of), fields)
    return value


@intrinsic
def bare(typing_context: Any, value: Any) -> Any:
    """An array as a pointer, or a named tuple with pointers in place of its arrays."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _bare_value(context, builder, value, arguments[0])

    return _bare_type(value)(value), generate


@intrinsic
def onward(typing_context: Any, vector: Any, start: Any) -> Any:
    """``vector[start:]``, for the result of `bare`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        whole, offset = arguments
        if isinstance(vector, types.CPointer):
            return builder.gep(whole, [offset])
        rest = context.make_array(vector)(context, builder, whole)
        length = builder.sub(rest.nitems, offset)
        rest.data, rest.nitems = builder.gep(rest.data, [offset]), length
        rest.shape = builder.insert_value(rest.shape, length, 0)
        return rest._getvalue()

    return vector(vector, types.intp), generate
