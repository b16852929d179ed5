"""CPU seconds of `read_csv` and of R's `read.csv` on a drawn file of 100 MB."""

import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

import rcompat as rc

ROWS = 1_150_000
IN_R = "cat(sum(system.time(read.csv(commandArgs(TRUE)))[1:2]))"


def drawn_table() -> pa.Table:
    draw, words = np.random.default_rng(1), pa.array(["alpha", "beta b", "gamma", "None"])
    return pa.table(
        {f"x{n}": draw.normal(size=ROWS).round(9) for n in range(4)}
        | {f"n{n}": draw.integers(0, 10**4, ROWS) for n in range(3)}
        | {f"s{n}": words.take(draw.integers(0, 4, ROWS)) for n in range(3)}
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        pyarrow.csv.write_csv(drawn_table(), path)
        rc.read_csv(text="a\n1.5")  # loads the kernel
        start = time.process_time()
        rc.read_csv(path)
        print(f"rcompat: {time.process_time() - start:.1f}\nR: ", end="", flush=True)
        subprocess.run(["Rscript", "-e", IN_R, path], check=True)
        print()
