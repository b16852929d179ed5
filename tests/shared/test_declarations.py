"""The declarations cover the public names, and name nothing that is not there."""

import inspect
import subprocess
import sys

import pytest

import rcompat as rc
from rcompat import declarations


def test_every_mirror_of_an_r_function_is_declared():
    marked = {name for name in rc.__all__ if hasattr(getattr(rc, name), "_r_original")}
    assert marked <= {function.name for function in declarations.functions()}


@pytest.mark.parametrize("family", declarations.families(), ids=lambda family: family.name)
def test_a_family_names_only_its_own_functions(family):
    own = {it.name for it in declarations.functions() if it.family is family}
    assert {*family.helpers, *(family.steps or ())} <= own
    assert all(inspect.isclass(result.type) for result in family.results)
    assert all(declarations.function_of(it.function).is_step for it in family.learners)


@pytest.mark.parametrize(
    "name, original, is_step",
    [
        ("qda", "MASS::qda", True),
        ("predict", "stats::predict", True),
        ("tune.svm", "e1071::tune.svm", True),
        ("rpart::rpart.control", "rpart::rpart.control", False),
        ("sample", "base::sample", False),
    ],
)
def test_a_function_knows_its_original(name, original, is_step):
    declared = declarations.function_of(name)
    assert (declared.original, declared.is_step) == (original, is_step)


def test_what_is_not_ours_has_no_declaration():
    assert [declarations.function_of(it) for it in (len, "glmnet", "other::lda")] == [None] * 3


def test_declarations_import_no_learner():
    code = "import sys, rcompat.declarations as d; d.learners(); sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.live
def test_r_has_every_original_of_its_base_packages():
    from tests.parity.support import r_eval

    originals = [it for it in declarations.functions() if it.package in ("base", "stats", "utils")]
    code = "mapply(function(p, n) n %in% getNamespaceExports(p), homes, called, USE.NAMES = FALSE)"
    homes, called = [it.package for it in originals], [it.r_name for it in originals]
    found = r_eval(code, homes=homes, called=called)["values"]
    assert [it.original for it, there in zip(originals, found) if not there] == []
