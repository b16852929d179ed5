"""The probe of an R's rounding, and what is said of an R that is not the reference."""

from dataclasses import replace

import pytest

from parity._arithmetic import arithmetic_of_live_r

pytestmark = pytest.mark.live


def test_the_r_of_the_tests_is_the_reference():
    arithmetic = arithmetic_of_live_r()
    assert arithmetic.cause() is None
    assert arithmetic.blas_kind() is not None


def test_doctor_names_another_maths_library(start_parity):
    """glibc picks other routines on a processor without fused multiply-add."""
    doctor = start_parity("doctor", env={"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-FMA,-AVX2,-FMA4"})
    said = " ".join(doctor.communicate()[0].split())
    assert "exp, log and powers have other last bits" in said
    assert "rcompat.readRDS" in said


def test_a_cause_is_named_only_for_the_families_that_it_reaches():
    other_maths = replace(arithmetic_of_live_r(), maths=0.0)
    assert "other last bits" in other_maths.cause("neural")
    assert "other last bits" in other_maths.cause("caret_train")
    assert other_maths.cause("tree") is None
    assert "53 binary digits" in replace(other_maths, sum_digits=53).cause("tree")
