"""How time and peak memory grow with ten times the rows."""

from collections.abc import Sequence
from functools import partial

from ._clocks import RSide
from ._data import Split
from ._fresh import Cost, cost_of, in_fresh_process, our_cost, scale_data
from ._tables import milliseconds, print_header, print_row
from ._workloads import WORKLOADS

_WARMING_ROWS = 500


def report_scale(learners: Sequence[str], rows: int) -> None:
    print_header(
        "Scale",
        *("Learner", "Rows", "rcompat, ms", "Growth", "R, ms", "Growth", "rcompat, MB", "R, MB"),
    )
    for name in learners:
        most = rows // 2 if WORKLOADS[name].kernel_machine else rows
        sizes = (most // 10, most)
        warming = scale_data(name, _WARMING_ROWS)
        splits = [scale_data(name, size) for size in sizes]
        ours = [in_fresh_process(our_cost, name, warming, split) for split in splits]
        r = [_r_cost(name, warming, split) for split in splits]
        print_row(
            name,
            " → ".join(f"{size:,}" for size in sizes),
            *_times(*ours),
            *_times(*r),
            _memory(*ours),
            _memory(*r),
        )


def _r_cost(name: str, warming: Split, split: Split) -> Cost:
    workload, r_side = WORKLOADS[name], RSide()
    timed = partial(r_side.seconds_per_run, name, workload.effort_at_scale, least_seconds=0)
    r_side.session.require(workload.package)
    r_side.hold(warming)
    for _ in range(2):  # R compiles a function on its second call
        timed()
    r_side.hold(split)
    cost = cost_of(timed, r_side.process_id())
    r_side.session.close()
    return cost


def _times(small: Cost, large: Cost) -> tuple[str, str]:
    growth = f"{large.seconds / small.seconds:.0f}" if small.seconds else ""
    return f"{milliseconds(small.seconds)} → {milliseconds(large.seconds)}", growth


def _memory(small: Cost, large: Cost) -> str:
    return f"{small.megabytes:.0f} → {large.megabytes:.0f}"
