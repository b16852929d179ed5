import pytest

from benchmarks._roc import report_roc


@pytest.mark.live
@pytest.mark.r_packages("pROC>=1.19")
def test_both_sides_give_the_same_bootstrap(capsys):
    report_roc(100, 2, replicates=20)
    assert capsys.readouterr().out.count("| identical |") == 2
