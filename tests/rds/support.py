"""The files of scripts/save_r_models.R, and the Python for each question that R answers there."""

import bz2
import contextlib
import functools
import gzip
import io
import json
import lzma
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import rcompat as rc

SAVED = Path(__file__).parent / "saved"
VERSIONS = ("4.2", "4.5")
CLASSES = {
    "nnet": "Nnet",
    "multinom": "Multinom",
    "lvq": "Codebook",
    "svm": "SvmModel",
    "bagging": "Bagging",
    "forest": "RandomForest",
    "lda": "LDAModel",
    "glm": "Glm",
    "rpart": "Rpart",
}


def unpacked(path):
    data = path.read_bytes()
    unpackers = {b"\x1f\x8b": gzip.decompress, b"BZ": bz2.decompress, b"\xfd7": lzma.decompress}
    return unpackers.get(data[:2], bytes)(data)


def printed_cp(fit):
    with contextlib.redirect_stdout(io.StringIO()) as text:
        rc.printcp(fit)
    return text.getvalue()


QUESTIONS = {
    "print": lambda fit, rows: str(fit),
    "summary": lambda fit, rows: str(rc.summary(fit)),
    "printcp": lambda fit, rows: printed_cp(fit),
    "pruned": lambda fit, rows: str(rc.prune(fit, cp=0.1)),
    "predict": lambda fit, rows: rc.predict(fit, rows),
    "gaps": lambda fit, rows: rc.predict(fit, rows),
    "out_of_bag": lambda fit, rows: rc.predict(fit),
    "class": lambda fit, rows: rc.predict(fit, rows, type="class"),
    "prob": lambda fit, rows: rc.predict(fit, rows, type="prob"),
    "probs": lambda fit, rows: rc.predict(fit, rows, type="probs"),
    "response": lambda fit, rows: rc.predict(fit, rows, type="response"),
    "weighted": lambda fit, rows: rc.predict(fit, rows, aggregation="weighted"),
    "decisions": lambda fit, rows: rc.predict(fit, rows, decision_values=True).decision_values,
    "probabilities": lambda fit, rows: rc.predict(fit, rows, probability=True).probabilities,
    "lda_class": lambda fit, rows: rc.predict(fit, rows).class_,
    "posterior": lambda fit, rows: rc.predict(fit, rows).posterior,
    "errors": lambda fit, rows: rc.predict(fit, rows, se_fit=True).se_fit,
    "fitted": lambda fit, rows: rc.fitted(fit),
    "residuals": lambda fit, rows: rc.residuals(fit),
    "coef": lambda fit, rows: rc.coef(fit),
    "AIC": lambda fit, rows: rc.AIC(fit),
    "wald": lambda fit, rows: rc.summary(fit).coefficients.iloc[:, :2],
    "effects": lambda fit, rows: fit.effects,
    "importance": lambda fit, rows: rc.importance(fit),
    "tree": lambda fit, rows: rc.getTree(fit, 2),
    "splits": lambda fit, rows: fit.splits,
    "csplit": lambda fit, rows: fit.csplit,
}


@functools.cache
def answers_in(folder):
    return json.loads(gzip.decompress((folder / "answers.json.gz").read_bytes()))


@functools.cache
def new_rows(folder, kind):
    data = rc.readRDS(folder / "data.rds")
    return data.new[["a", "b", "k"]] if kind == "matrix" else data[kind]


def ask(fit, folder, case, question):
    kind = "gaps" if question == "gaps" else answers_in(folder)[case]["rows"]["text"][0]
    with rc.seeded(1), warnings.catch_warnings(action="ignore", category=rc.RCompatWarning):
        return QUESTIONS[question](fit, new_rows(folder, kind))


def assert_answers_as_r(fit, folder, case):
    assert type(fit) is getattr(rc, CLASSES[case.partition("_")[0]])
    for question, expected in answers_in(folder)[case].items():
        if question == "rows":
            continue
        ours = np.ravel(np.asarray(ask(fit, folder, case, question), dtype=object), order="F")
        if "text" in expected:
            texts = [None if pd.isna(cell) else cell.rstrip("\n") for cell in ours]
            assert texts == expected["text"], (case, question)
        else:
            numbers = np.array([float.fromhex(cell or "nan") for cell in expected["numbers"]])
            # The design's 1e-10, of the largest value, since some are rounding errors about 0.
            scale = np.abs(numbers[np.isfinite(numbers)]).max(initial=0)
            np.testing.assert_allclose(
                ours.astype(float),
                numbers,
                rtol=0,
                atol=1e-10 * scale,
                err_msg=f"{case} {question}",
            )


def run_r_script(script, *arguments):
    """The lines that it prints. A script fills R's workspace, so it gets a process of its own."""
    from tests.parity.support import r_eval

    code = 'system2(file.path(R.home("bin"), "Rscript"), shQuote(words), TRUE, TRUE)'
    words = np.array([str(word) for word in (script, *arguments)], dtype=object)
    return list(r_eval(code, words=words)["values"])
