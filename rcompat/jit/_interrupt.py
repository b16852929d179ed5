"""Ctrl-C inside compiled loops."""

import sys
import threading
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_TIME_UTC = 1
_TICK_SHIFT = 27  # 2**27 nanoseconds: about seven ticks a second
_READ_CLOCK = "_timespec64_get" if sys.platform == "win32" else "timespec_get"

_this_thread = threading.local()


class Abandoned(BaseException):
    """Ends a worker thread's kernel when nobody waits for its result any more."""


def abandon_when(given_up: threading.Event) -> None:
    """Make `check_interrupt` watch an event in this thread. Signals reach only the main one."""
    _this_thread.given_up = given_up


def _raise_if_interrupted() -> None:
    # Python runs pending signal handlers on entering any function.
    given_up = getattr(_this_thread, "given_up", None)
    if given_up is not None and given_up.is_set():
        raise Abandoned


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

        # The nanoseconds are a C long: 32 bits on Windows, and elsewhere the low half of 64.
        clock = cgutils.alloca_once(builder, ir.LiteralStructType([int64, int32, int32]))
        read_clock = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(int32, [clock.type, int32]), _READ_CLOCK
        )
        builder.call(read_clock, [clock, int32(_TIME_UTC)])
        seconds, nanoseconds = (builder.extract_value(builder.load(clock), i) for i in (0, 1))
        tick = builder.add(
            builder.shl(seconds, int64(3)),
            builder.lshr(builder.zext(nanoseconds, int64), int64(_TICK_SHIFT)),
        )

        with builder.if_then(builder.icmp_signed("!=", tick, builder.load(last_tick)), False):
            builder.store(tick, last_tick)
            python = context.get_python_api(builder)
            gil = python.gil_ensure()
            outcome = cgutils.alloca_once_value(builder, python.get_null_object())
            # Looking the function up runs Python code too, so a signal may already end that.
            check = python.unserialize(python.serialize_object(_raise_if_interrupted))
            with builder.if_then(cgutils.is_not_null(builder, check)):
                builder.store(python.call_function_objargs(check, []), outcome)
                python.decref(builder.load(outcome))
                python.decref(check)
            python.gil_release(gil)
            with builder.if_then(cgutils.is_null(builder, builder.load(outcome)), False):
                context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), generate
