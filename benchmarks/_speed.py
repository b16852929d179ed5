"""Warm fit plus predict, beside R and the peers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import geometric_mean

from ._clocks import RSide, best_of, seconds_per_run
from ._data import DATA_SETS, Split
from ._peers import python_peers
from ._tables import milliseconds, print_header, print_row
from ._workloads import WORKLOADS, Inputs


@dataclass(frozen=True)
class Timing:
    data_set: str
    ours: float
    r: float
    peers: dict[str, float]


def report_speed(learners: Sequence[str], data_sets: Sequence[str], repeats: int) -> None:
    r_side = RSide()
    splits = {name: DATA_SETS[name]() for name in data_sets}
    print_header(
        "Each case, in ms",
        *("Learner", "Data", "rcompat", "R", "Times R", "Fastest peer", "Peer", "Times peer"),
    )
    timings = {name: list(_report_cases(name, splits, r_side, repeats)) for name in learners}
    print_header(
        "Geometric means",
        *("Learner", "Times R", "Lowest"),
        *("Times fastest peer", "Times scikit-learn", "Lowest"),
    )
    for name, cases in timings.items():
        if cases:
            print_row(name, *_against_r(cases), *_against_peers(cases))
    r_side.session.close()


def _report_cases(
    name: str, splits: dict[str, Split], r_side: RSide, repeats: int
) -> Iterator[Timing]:
    for data_set, split in splits.items():
        if not WORKLOADS[name].suits(split.classes):
            continue
        seconds = best_of(_clocks(name, split, r_side), repeats)
        ours, r = seconds.pop("rcompat"), seconds.pop("R")
        peer_cells = ("", "", "")
        if seconds:
            peer = min(seconds, key=seconds.__getitem__)
            peer_cells = (peer, milliseconds(seconds[peer]), f"{seconds[peer] / ours:.1f}")
        print_row(
            name, data_set, milliseconds(ours), milliseconds(r), f"{r / ours:.1f}", *peer_cells
        )
        yield Timing(data_set, ours, r, seconds)


def _clocks(name: str, split: Split, r_side: RSide) -> dict[str, Callable[[], float]]:
    workload = WORKLOADS[name]
    prepared = workload.prepare(split)
    r_side.session.require(workload.package)
    r_side.hold(prepared)
    runs: dict[str, Callable[[], object]] = {
        "rcompat": partial(workload.run, Inputs.of(prepared), workload.effort),
        **python_peers(name, Inputs.of(split.coded()), workload.effort),
    }
    clocks: dict[str, Callable[[], float]] = {
        side: partial(seconds_per_run, run) for side, run in runs.items()
    }
    clocks["R"] = partial(r_side.seconds_per_run, name, workload.effort)
    if workload.package == "randomForest" and r_side.has("ranger"):
        clocks["ranger"] = partial(r_side.seconds_per_run, "ranger", workload.effort)
    return clocks


def _against_r(cases: list[Timing]) -> tuple[str, ...]:
    ratios = {case.data_set: case.r / case.ours for case in cases}
    return (f"{geometric_mean(ratios.values()):.1f}", _lowest(ratios))


def _against_peers(cases: list[Timing]) -> tuple[str, ...]:
    if not cases[0].peers:
        return ("", "", "")
    fastest = geometric_mean(min(case.peers.values()) / case.ours for case in cases)
    ratios = {case.data_set: case.peers["scikit-learn"] / case.ours for case in cases}
    return (f"{fastest:.1f}", f"{geometric_mean(ratios.values()):.1f}", _lowest(ratios))


def _lowest(ratios: dict[str, float]) -> str:
    data_set = min(ratios, key=ratios.__getitem__)
    return f"{ratios[data_set]:.1f} ({data_set})"
