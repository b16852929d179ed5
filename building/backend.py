"""Hatchling, with kernels compiled into the wheel. An editable install compiles on first use.

``RCOMPAT_BUILD_KERNELS=0`` switches this off. The name of a level, such as ``x86-64-v3``, builds
for older processors than this one.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import hatchling.build
from hatchling.build import (
    build_editable,
    build_sdist,
    build_wheel,
    get_requires_for_build_editable,
    get_requires_for_build_sdist,
)
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

__all__ = [
    "build_editable",
    "build_sdist",
    "build_wheel",
    "get_requires_for_build_editable",
    "get_requires_for_build_sdist",
    "get_requires_for_build_wheel",
]

_SWITCH = "RCOMPAT_BUILD_KERNELS"
_NOT_NEEDED_TO_FIT = ("openpyxl", "scikit-learn")


def _is_wanted() -> bool:
    return os.environ.get(_SWITCH) != "0"


def get_requires_for_build_wheel(config_settings: dict[str, Any] | None = None) -> list[str]:
    required = hatchling.build.get_requires_for_build_wheel(config_settings)
    if not _is_wanted():
        return required
    project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
    return required + [x for x in project["dependencies"] if not x.startswith(_NOT_NEEDED_TO_FIT)]


class KernelHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable" or not _is_wanted():
            return
        level = os.environ.get(_SWITCH, "1")
        command = [sys.executable, "-m", "building.kernels", self._scratch.name]
        subprocess.run(command + [level] * (level not in ("", "1")), cwd=self.root, check=True)
        build_data["force_include"][self._scratch.name] = "rcompat/jit/shipped"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
