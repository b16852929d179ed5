"""Ctrl-C inside compiled loops."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_TIME_UTC = 1
_TICK_SHIFT = 27  # 2**27 nanoseconds: about seven ticks a second


@intrinsic
def check_interrupt(typing_context: Any) -> Any:
    """Run Python's signal handlers, and leave the kernel if one raises.

    A call costs one reading of the clock (some 30 ns); the GIL is taken only once a tick.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        int32, int64 = ir.IntType(32), ir.IntType(64)
        last_tick = builder.module.globals.get("rcompat_last_tick")
        if last_tick is None:
            last_tick = ir.GlobalVariable(builder.module, int64, "rcompat_last_tick")
            last_tick.linkage, last_tick.initializer = "internal", int64(0)

        clock = cgutils.alloca_once(builder, ir.LiteralStructType([int64, int64]), zfill=True)
        read_clock = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(int32, [clock.type, int32]), "timespec_get"
        )
        builder.call(read_clock, [clock, int32(_TIME_UTC)])
        seconds, nanoseconds = (builder.extract_value(builder.load(clock), i) for i in (0, 1))
        tick = builder.add(
            builder.shl(seconds, int64(3)), builder.lshr(nanoseconds, int64(_TICK_SHIFT))
        )

        with builder.if_then(builder.icmp_signed("!=", tick, builder.load(last_tick)), False):
            builder.store(tick, last_tick)
            python = context.get_python_api(builder)
            check_signals = cgutils.get_or_insert_function(
                builder.module, ir.FunctionType(int32, []), "PyErr_CheckSignals"
            )
            gil = python.gil_ensure()
            status = builder.call(check_signals, [])
            python.gil_release(gil)
            with builder.if_then(builder.icmp_signed("!=", status, int32(0)), False):
                context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), generate
