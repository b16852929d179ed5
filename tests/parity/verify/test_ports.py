"""A true port is SAME however it is spelt, and each way of spoiling it is caught with its cause."""

import dataclasses

import pytest

import parity
import rcompat
from parity._recording._read import read_recording

from .conftest import PORT, edited, verified

pytestmark = [
    pytest.mark.live,
    pytest.mark.usefixtures("trial"),
    pytest.mark.filterwarnings("ignore::rcompat.RCompatWarning"),
]

READ = 'rc.read_csv("trial.csv", stringsAsFactors=True)'
ARM = 'rc.factor(trial["arm"], levels=["placebo", "low", "high"])'
SCALE = 'rc.scale(trial["marker"])'
SAMPLE = "rc.sample(len(trial), 200)"
FOREST = "forest = rc.r"
GLM, FOREST_CALL = "glm (analysis.R:5, analysis.py:5)", "randomForest (analysis.R:12, analysis.py:"

#: The changes to the port; then the cause, and what the message must say.
SPOILT = {
    "pandas reads None as NA": (
        [READ, 'pd.read_csv("trial.csv").astype({"died": "category"})'],
        "rows",
        [GLM, "R saw 300 rows, the port 1", "NA where R has the level None", "rcompat.read_csv"],
    ),
    "and those rows are dropped": (
        [READ, 'pd.read_csv("trial.csv").dropna().astype({"died": "category"})'],
        "rows",
        [GLM, "`therapy` has the level None", "rcompat.read_csv"],
    ),
    "sorted rows": (
        [READ, f'{READ}.sort_values("age")'],
        "rows",
        [GLM, "300 rows in another order"],
    ),
    "row numbers from 0": (
        ["rows - 1", "rows % 300"],
        "rows",
        [FOREST_CALL, "but other ones", "iloc[rows - 1]"],
    ),
    "another subset": (
        ["age > 40", "age >= 40"],
        "rows",
        ["rpart (analysis.R:15, analysis.py:14)", "R saw"],
    ),
    "test rows in another order": (
        ["train.index)", "train.index)[::-1]"],
        "rows",
        ["predict (analysis.R:13, analysis.py:13)", "`newdata`", "another order"],
    ),
    "astype sorts the levels": (
        [ARM, 'trial["arm"].astype(str).astype("category")'],
        "levels",
        [GLM, "`arm`", "the baseline is high, not placebo", "levels=['placebo', 'low', 'high']"],
    ),
    "other labels": (
        [ARM, f"{ARM}.cat.rename_categories(str.upper)"],
        "levels",
        [GLM, "`arm` has other labels", "LOW for R's low"],
    ),
    "codes left as numbers": (
        ['rc.factor(trial["stage"])', 'trial["stage"]'],
        "type",
        [GLM, "`stage` is a factor in R, numeric in the port", "rcompat.factor"],
    ),
    "an ordered factor": (
        [ARM, f"{ARM}.cat.as_ordered()"],
        "type",
        [GLM, "an ordered factor in the port"],
    ),
    "NumPy's standard deviation": (
        [SCALE, '(trial.marker - np.mean(trial.marker)) / np.std(trial["marker"])'],
        "values",
        [FOREST_CALL, "`marker` differs by up to", "n - 1"],
    ),
    "other rounding": (
        [SCALE, f"np.nextafter({SCALE}, 9)"],
        "last bits",
        [FOREST_CALL, "`marker` differs in the last bits only"],
    ),
    "one changed cell": (
        ["overall =", 'trial.loc[6, "age"] += 2; overall ='],
        "values",
        [GLM, "`age` differs by up to 2, in 1 of 300 rows (row 7"],
    ),
    "a column too many for the dot": (
        ["rc.set_seed(1)", 'rc.set_seed(1); trial["id"] = range(300)'],
        "columns",
        [FOREST_CALL, "has `id`"],
    ),
    "a column under another name": (
        ["overall =", 'trial = trial.rename(columns={"age": "Age"}); overall ='],
        "columns",
        [GLM, "lacks `age`"],
    ),
    "a NumPy draw": (
        [SAMPLE, "np.random.default_rng(1).choice(300, 200, replace=False) + 1"],
        "stream",
        [FOREST_CALL, "draws behind R's", "not with NumPy"],
    ),
    "draws too many": (
        [FOREST, f"rc.runif(3); {FOREST}"],
        "stream",
        [FOREST_CALL, "is 3 draws ahead of R's"],
    ),
    "draws too many before a call that draws nothing": (
        ["for cost", "rc.runif(1)\nfor cost"],
        "stream",
        ["svm (analysis.R:17, analysis.py:17)", "is 1 draw ahead"],
    ),
    "NumPy's seed": (
        ["rc.set_seed(1)", "np.random.default_rng(1)"],
        "stream",
        [FOREST_CALL, "another seed, or none", "set_seed(1)"],
    ),
    "another argument": (
        ["ntree=15", "ntree=16"],
        "argument",
        [FOREST_CALL, "`ntree` is 15 in R, 16 in the port"],
    ),
    "another link": (
        [' family="binomial",', ' family=rc.binomial(link="probit"),'],
        "argument",
        [GLM, "`family`", "probit"],
    ),
    "another control": (
        ["cp=0.002", "control=rc.rpart_control(cp=0.002, minsplit=21)"],
        "argument",
        ["`control$minsplit` is 20 in R, 21 in the port"],
    ),
    "another formula": (
        ["stage + arm", "arm + stage"],
        "argument",
        [GLM, "the formula is died ~ age + therapy + stage + arm in R"],
    ),
    "another model": (
        ["rc.predict(machine, test)", "rc.predict(forest, test)"],
        "argument",
        ["R passes the result of svm (analysis.R:17), the port that of randomForest"],
    ),
    "a call left out": (
        ["limits = rc.confint_default(overall)", ""],
        "left out",
        ["confint_default (analysis.R:6)", "confint.default(overall)"],
    ),
    "a round left out": (["(1, 2, 4)", "(1, 4)"], "left out", ["svm (analysis.R:17)"]),
    "the last round left out": (["(1, 2, 4)", "(1, 2)"], "left out", ["stops after"]),
    "calls in another order": (
        ["limits = rc.confint_default(overall)", "", "risk =", "overall.confint_default(); risk ="],
        "order",
        [FOREST_CALL, "before confint_default (analysis.R:6, analysis.py:13)"],
    ),
    "an extra fit that draws": (
        [FOREST, f'rc.randomForest("died ~ age", data=train, ntree=2); {FOREST}'],
        "extra call",
        ["randomForest (analysis.py:12)", "draws ahead", "seeded"],
    ),
    "a failure": (["rc.set_seed(1)", "rc.sample(2, 3)"], "stopped", ["the port failed before"]),
    "no call": ([PORT, "pass"], "stopped", ["called none"]),
}

ALSO_TRUE = {
    "as it is": [],
    "other spellings": [
        *('family="binomial"', 'family=rc.binomial(link="logit"), na_action="na.omit"'),
        *("rc.confint_default(overall)", "overall.confint_default(level=0.95)"),
        *('"died ~ .", data=train', '"died~age+marker+therapy+stage+arm", train, mtry=2'),
        *('forest.predict(test, type="prob")', 'rc.predict(forest, test.iloc[:, :-1], "pr")'),
        *('data=trial, subset="age > 40"', "data=trial[trial.age > 40].reset_index(drop=True)"),
        *("cp=0.002", 'control={"cp": 0.002}'),
    ],
    "extra calls": [
        *("limits =", 'rc.glm("age ~ arm", data=trial).summary(); print(overall); limits ='),
        *("risk =", "forest.predict(train); rc.varImpPlot(forest); risk ="),
        *("for cost", 'with rc.seeded(5): rc.rpart("died ~ age", trial)\nfor cost'),
    ],
    "a model that was pickled": [
        *("risk =", "import pickle; forest = pickle.loads(pickle.dumps(forest)); risk ="),
    ],
}


@pytest.mark.parametrize("name", ALSO_TRUE)
def test_a_true_port_is_the_same(name):
    result = verified(edited(*ALSO_TRUE[name]))
    assert (result.verdict, result.status, result.first_divergence) == ("SAME", 0, None), result
    assert list(result.table["verdict"]).count("SAME") == 11


@pytest.mark.parametrize("name", SPOILT)
def test_a_spoilt_port_is_caught_with_its_cause(name):
    changes, cause, words = SPOILT[name]
    result = verified(edited(*changes))
    assert (result.status, result.cause) == (1, cause), result
    assert [word for word in words if word not in result.first_divergence] == [], result


def test_what_follows_a_call_that_is_left_out_is_still_checked():
    result = verified(edited("limits = rc.confint_default(overall)", ""))
    assert list(result.table["verdict"]).count("SAME") == 10


@pytest.fixture
def faulty_glm(monkeypatch):
    """Stands for a fault in rcompat: the fit is off although its inputs are right."""
    make = rcompat.Glm.__init__

    def init(self, *args, **kwargs):
        make(self, *args, **kwargs)
        self.coefficients.iloc[1] += 1e-3

    monkeypatch.setattr(rcompat.Glm, "__init__", init)


@pytest.mark.usefixtures("faulty_glm")
def test_a_true_difference_in_the_fit_is_told_apart():
    for result in verified(PORT), parity.verify("recording"):
        assert (result.verdict, result.cause) == ("DIFFERENT", "result")
        assert "the result differs: coefficients" in result.first_divergence


@pytest.mark.usefixtures("faulty_glm")
def test_an_r_that_rounds_otherwise_is_the_cause_but_no_excuse(monkeypatch):
    recording = read_recording("recording")
    arithmetic = dataclasses.replace(recording.arithmetic, sum_digits=53)
    on_arm = dataclasses.replace(recording, arithmetic=arithmetic)
    monkeypatch.setattr("parity._verify._run.read_recording", lambda _: on_arm)
    result = verified(PORT)
    assert (result.verdict, result.cause) == ("DIFFERENT", "arithmetic")
    for words in "the data and the arguments are R's", "53 binary digits", "readRDS":
        assert words in result.first_divergence


def test_checking_leaves_the_ports_stream_results_and_output_alone(capsys):
    port = edited("ntree=15", "ntree=15, do_trace=5") + "print(risk, labels, tree, rc.runif(2))"
    with rcompat.seeded(987):
        exec(port, {})
    alone = capsys.readouterr()
    assert verified(port).ok
    assert capsys.readouterr() == alone


def test_a_block_that_is_not_verified_fails_a_test():
    with pytest.raises(AssertionError, match="called none"), parity.verifying("recording"):
        pass
    with pytest.raises(AssertionError, match="SystemExit"), parity.verifying("recording"):
        raise SystemExit(0)
    with pytest.raises(ZeroDivisionError, match="UNVERIFIED"), parity.verifying("recording"):
        1 / 0  # noqa: B018


def test_a_port_that_fails_after_its_last_call_is_unverified():
    result = verified(PORT + "rc.sample(2, 3)")
    assert (result.verdict, result.first_divergence) == ("UNVERIFIED", None)


def test_calls_in_a_thread_are_seen():
    port = edited(
        "limits = rc.confint_default(overall)",
        "from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "with Pool(1) as pool: pool.submit(lambda: rc.confint_default(overall, level=0.9))",
    )
    result = verified(port)
    assert "`level` is 0.95 in R, 0.9 in the port" in result.first_divergence
    assert "uses threads" in str(result)


def test_more_extra_calls_than_are_held_change_no_verdict(monkeypatch):
    monkeypatch.setattr("parity._verify._matching._MOST_HELD", 3)
    port = edited("limits =", "[overall.coef() for _ in range(5)]; limits =")
    assert "coef x 5 (analysis.py:6)" in str(result := verified(port))
    assert result.ok
    assert verified(edited("ntree=15", "ntree=16", port=port)).cause == "argument"
