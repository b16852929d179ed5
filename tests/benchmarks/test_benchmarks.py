import re
import sys

import numpy as np
import pytest

from benchmarks.__main__ import main
from benchmarks._clocks import RSide
from benchmarks._data import DATA_SETS
from benchmarks._peers import python_peers
from benchmarks._workloads import WORKLOADS, Inputs

SMALL_CASES = [
    (name, data_set)
    for name, workload in WORKLOADS.items()
    for data_set, classes in (("Sonar", 2), ("Servo", 0))
    if workload.suits(classes)
]


@pytest.fixture(scope="module")
def r_side():
    side = RSide()
    yield side
    side.session.close()


@pytest.mark.live
@pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning")
@pytest.mark.parametrize(("name", "data_set"), SMALL_CASES)
def test_both_sides_do_the_same_work(name, data_set, r_side):
    workload = WORKLOADS[name]
    split = workload.prepare(DATA_SETS[data_set]())
    r_side.hold(split)
    expected = r_side.predictions(name, workload.effort)
    ours = np.ravel(workload.run(Inputs.of(split), workload.effort)).tolist()
    assert ours == (expected if isinstance(expected, list) else pytest.approx(expected))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("name", "data_set"), SMALL_CASES)
def test_peers_predict_every_row(name, data_set):
    inputs = Inputs.of(DATA_SETS[data_set]().coded())
    lengths = [len(run()) for run in python_peers(name, inputs, 2).values()]
    peers = {"lvq": 0, "rpart": 0, "glm": 2}.get(name, 1)
    assert lengths == [len(inputs.new)] * peers


@pytest.mark.live
def test_speed_prints_the_suitable_cases_and_the_mean(capsys):
    main(["--learners", "lda", "--data", "Glass", "Servo", "--repeats", "2"])
    case, mean = re.findall(r"^\| lda .*", capsys.readouterr().out, re.MULTILINE)
    assert re.fullmatch(r"\| lda \| Glass( \| [\d.]+){3} \| scikit-learn( \| [\d.]+){2} \|", case)
    assert re.fullmatch(r"\| lda \| [\d.]+ \| [\d.]+ \(Glass\) .*", mean)


@pytest.mark.live
@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read from /proc")
def test_scale_prints_both_sizes(capsys):
    main(["--sections", "scale", "--learners", "lda", "--rows", "2000"])
    assert "| lda | 200 → 2,000 |" in capsys.readouterr().out


@pytest.mark.slow
def test_startup_prints_each_step(capsys):
    main(["--sections", "startup", "--learners", "lda", "--repeats", "2"])
    printed = capsys.readouterr().out
    assert "which does not load Numba" in printed
    assert re.search(r"^\| lda \| [\d.]+ \| [\d.]+ \|$", printed, re.MULTILINE)


@pytest.mark.parametrize(
    ("section", "learner", "rows"),
    [
        ("prediction", "gbm", ["gbm | two classes", "gbm | regression", "gbm"]),
        ("threads", "gbm", ["gbm: predict 2,000 rows"]),
        pytest.param(
            "forests",
            "randomForest-regression",
            ["regression | 200 | 10", "regression | 2,000 | 1"],
            marks=pytest.mark.live,
        ),
    ],
)
def test_the_sections_on_large_data_print_their_cases(section, learner, rows, capsys):
    main(["--sections", section, "--learners", learner, "--rows", "2000", "--repeats", "2"])
    printed = capsys.readouterr().out
    for row in rows:
        assert re.search(rf"^\| {re.escape(row)} \| [\d.,]+ \|", printed, re.MULTILINE)


def test_one_turn_is_refused(capsys):
    with pytest.raises(SystemExit):
        main(["--repeats", "1"])
    assert "not warm" in capsys.readouterr().err
