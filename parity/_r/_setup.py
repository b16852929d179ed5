"""Finding R and rpy2, and saying what to do when they are missing or unfit."""

import contextlib
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from .._errors import RAbsentError

_NEWER_RPY2_NEEDS = (4, 5)
_THREAD_COUNTS = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",  # Apple's Accelerate
)
_MACOS_HOME = "/Library/Frameworks/R.framework/Resources"


def r_environment() -> dict[str, str]:
    """The worker's variables: one thread, English messages, and this Python's own R first."""
    environment = os.environ | dict.fromkeys(_THREAD_COUNTS, "1")
    environment["LANGUAGE"] = "en"
    beside_python = Path(sys.prefix, "Scripts" if sys.platform == "win32" else "bin")
    if Path(sys.prefix, "conda-meta").is_dir() and shutil.which("R", path=beside_python):
        environment["PATH"] = f"{beside_python}{os.pathsep}{environment.get('PATH', '')}"
    if not environment.get("R_HOME") and not shutil.which("R", path=environment.get("PATH")):
        homes = (home for home in _installed_homes() if shutil.which("R", path=Path(home, "bin")))
        if home := next(homes, None):
            environment["R_HOME"] = home
    return environment


def _installed_homes() -> list[str]:
    """Where CRAN's installers put R. That for Windows leaves the PATH alone."""
    homes = [_MACOS_HOME] if sys.platform == "darwin" else []
    if sys.platform == "win32":
        import winreg

        for root in (winreg.HKEY_CURRENT_USER, winreg.HKEY_LOCAL_MACHINE):
            with contextlib.suppress(OSError), winreg.OpenKey(root, r"Software\R-core\R") as key:
                with contextlib.suppress(OSError):
                    homes.append(winreg.QueryValueEx(key, "InstallPath")[0])
                # An installation for one user has only a key for each version.
                versions = [winreg.EnumKey(key, n) for n in range(winreg.QueryInfoKey(key)[0])]
                for version in sorted(versions, key=_numbers_in, reverse=True):
                    with winreg.OpenKey(key, version) as its_key:
                        homes.append(winreg.QueryValueEx(its_key, "InstallPath")[0])
    return homes


def _numbers_in(version: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", version)))


def r_program() -> str | None:
    """The R that rpy2 will embed."""
    environment = r_environment()
    home = environment.get("R_HOME")
    return shutil.which("R", path=Path(home, "bin") if home else environment.get("PATH"))


def rpy2_version() -> str | None:
    if importlib.util.find_spec("rpy2") is None:
        return None
    from importlib import metadata  # slow to import, and `record` needs this module

    return metadata.version("rpy2")


def require_r_and_rpy2() -> None:
    if r_program() is None:
        home = os.environ.get("R_HOME")
        where = f"in R_HOME ({home})" if home else "on the PATH"
        where += " or in the registry" * (sys.platform == "win32" and not home)
        raise RAbsentError(
            f"R was not found {where}. Install R 4.2 or later (conda-forge: r-base; Debian: "
            "r-base), or point R_HOME to it."
        )
    if importlib.util.find_spec("rpy2") is None:
        raise RAbsentError(f"rpy2 is not installed. Fix: pip install {_fitting_rpy2()}")


def explain_failed_start(problem: str) -> str:
    version = ".".join(map(str, _r_version())) or "of unknown version"
    return (
        f"rpy2 could not start R {version} ({problem.strip().splitlines()[0]}). It must fit, and "
        f"be built for, this R. Fix: pip install --force-reinstall --no-cache-dir {_fitting_rpy2()}"
    )


def package_fix(missing: list[str]) -> str:
    quoted = ", ".join(f'"{name}"' for name in missing)
    conda = " ".join(f"r-{name.lower()}" for name in missing)
    return (
        f"R lacks the package{'s' * (len(missing) > 1)} {', '.join(missing)}. "
        f"Fix, in R: install.packages(c({quoted})); or from conda-forge: {conda}"
    )


def _fitting_rpy2() -> str:
    return '"rpy2<3.6"' if () < _r_version() < _NEWER_RPY2_NEEDS else "rpy2"


def _r_version() -> tuple[int, ...]:
    said = subprocess.run([str(r_program()), "--version"], capture_output=True)
    banner = said.stdout + said.stderr  # on Windows it is the latter
    found = re.search(rb"R version (\d+)\.(\d+)\.(\d+)", banner)
    return tuple(map(int, found.groups())) if found else ()
