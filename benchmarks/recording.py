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
}


def seconds(command: list[str], folder: str) -> float:
    before = sum(os.times()[2:4])
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return sum(os.times()[2:4]) - before


def main() -> None:
    record = [sys.executable, "-m", "parity", "record"]
    subprocess.run([*record, "--recorder"], check=True, capture_output=True)  # made once
    for name in sys.argv[1:] or SCRIPTS:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "script.R").write_text(SCRIPTS[name], "utf-8")
            plain = seconds(["Rscript", "script.R"], folder)
            recorded = seconds([*record, "script.R", "--out", "out"], folder)
            size = sum(path.stat().st_size for path in Path(folder, "out").iterdir())
        added = recorded / plain - 1
        print(
            f"{name}: {plain:.1f} s, recorded {recorded:.1f} s ({added:+.0%}), {size / 1e6:.1f} MB"
        )


if __name__ == "__main__":
    main()
