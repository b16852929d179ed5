"""``python -m benchmarks | python -m benchmarks.chart FILE`` draws the geometric means."""

import sys

from matplotlib.figure import Figure

_SIDES = {"R": 1, "scikit-learn": 4}  # their columns in the printed table


def draw(printed: str, path: str) -> None:
    table = printed.partition("Geometric means")[2].splitlines()
    rows = [[cell.strip() for cell in line.split("|")[1:]] for line in table if "|" in line][2:]
    rows.sort(key=lambda row: float(row[1]))
    figure = Figure(figsize=(7, 0.3 * len(rows) + 1), layout="constrained")
    ax = figure.subplots()
    for shift, (side, column) in zip((0.2, -0.2), _SIDES.items()):
        timed = {place + shift: float(row[column]) for place, row in enumerate(rows) if row[column]}
        bars = ax.barh(list(timed), list(timed.values()), 0.4, label=side)
        ax.bar_label(bars, fmt="%.1f", padding=2, fontsize=7)
    ax.set_yticks(range(len(rows)), [row[0] for row in rows])
    ax.axvline(1, color="grey", linewidth=0.8)
    ax.set_xlabel("their CPU time over rcompat's, fit plus predict")
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(loc="lower right", frameon=False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    draw(sys.stdin.read(), sys.argv[1])
