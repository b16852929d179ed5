"""What recording adds to a script's processor time, and how large the folder is.

python benchmarks/recording.py [NAME ...]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

SCRIPTS = {
    "few large fits": """
        data(Satellite, package = "mlbench"); set.seed(1)
        rows <- sample(nrow(Satellite), 4500)
        forest <- randomForest::randomForest(classes ~ ., Satellite[rows, ], importance = TRUE)
        machine <- e1071::svm(classes ~ ., Satellite[rows, ])
        for (fit in list(forest, machine)) table(predict(fit, Satellite[-rows, ]))
    """,
    "300 forests": """
        data(Sonar, package = "mlbench"); set.seed(1)
        for (i in 1:300) {
          rows <- sample(208, 180)
          fit <- randomForest::randomForest(Class ~ ., Sonar[rows, ], ntree = 100)
          predict(fit, Sonar[-rows, ])
        }
    """,
    "3,000 trees": """
        set.seed(1)
        for (i in 1:3000) {
          rows <- sample(150, 135)
          predict(rpart::rpart(Species ~ ., iris[rows, ]), iris[-rows, ], type = "class")
        }
    """,
    "3,000 glms": """
        set.seed(1)
        for (i in 1:3000) {
          rows <- sample(248, replace = TRUE)
          fit <- glm(case ~ age + parity + education + spontaneous, binomial, infert[rows, ])
          predict(fit, infert, type = "response")
        }
    """,
    "3,000 glms in a function": """
        error_rate <- function(d) {
          rows <- sample(nrow(d), replace = TRUE)
          fit <- glm(case ~ age + parity + education + spontaneous, binomial(), d[rows, ])
          mean((predict(fit, d, type = "response") > 0.5) != d$case)
        }
        set.seed(1)
        mean(replicate(3000, error_rate(infert)))
    """,
    "18,000 lines": """
        set.seed(1)
        for (i in 1:18000) lm(dist ~ speed, cars[sample(50, replace = TRUE), ])
    """,
}


def seconds(commands: list[list[str]], folder: str) -> list[float]:
    """They take turns on one core, so that a machine whose speed varies slows them alike."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    quiet = subprocess.DEVNULL
    started = [subprocess.Popen(it, cwd=folder, stdout=quiet, stderr=quiet) for it in commands]
    ends = [os.wait4(process.pid, 0) for process in started]
    if any(status for _, status, _ in ends):
        raise SystemExit("a script failed")
    return [usage.ru_utime + usage.ru_stime for _, _, usage in ends]


def main() -> None:
    record = [sys.executable, "-m", "parity", "record", "script.R", "--out", "out"]
    with tempfile.TemporaryDirectory() as folder:  # the recorder is made and compiled only once
        Path(folder, "script.R").write_text("for (i in 1:500) lm(cars)", "utf-8")
        seconds([record], folder)
    for name in sys.argv[1:] or SCRIPTS:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "script.R").write_text(SCRIPTS[name], "utf-8")
            plain, recorded = seconds([["Rscript", "script.R"], record], folder)
            size = sum(path.stat().st_size for path in Path(folder, "out").iterdir())
        added = recorded / plain - 1
        print(
            f"{name}: {plain:.1f} s, recorded {recorded:.1f} s ({added:+.0%}), {size / 1e6:.1f} MB"
        )


if __name__ == "__main__":
    main()
