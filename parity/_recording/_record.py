"""Running a script under the recorder."""

import codecs
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .._errors import INTERRUPTED, InputError, RAbsentError, RWorkerError
from .._r._setup import r_environment, r_program
from ._cache import cached_recorder
from ._folder import DESCRIPTION, description_of

_DOCUMENTS = (".rmd", ".qmd")
_STARTUP = "local({{\n{}\nenvironment(parity_record)$start()\n}})\n"
#: Steps that wait to be written slow R down if they outlive its garbage collections. So R starts
#: with room to collect seldom, in huge pages under glibc, unless the user has set these.
MEMORY = {
    "R_NSIZE": "3M",
    "R_VSIZE": "200M",
    "GLIBC_TUNABLES": f"glibc.malloc.hugetlb=1:glibc.malloc.top_pad={2**26}",
}
_SECONDS_TO_CLOSE = 3
_RUN_DOCUMENT = ".AutoloadEnv$.parity$run_document()\n"


@dataclass(frozen=True)
class Recorded:
    """What `record` left.

    Attributes
    ----------
    folder
        The recording, for `verify`.
    calls
        How many calls it holds.
    unchecked
        How many more the script made that cannot be checked.
    incomplete
        Why the recording stops early; None if the script ran to its end.
    """

    folder: Path
    calls: int
    unchecked: int
    incomplete: str | None

    def __fspath__(self) -> str:
        return str(self.folder)

    def __str__(self) -> str:
        counts = f"Recorded {self.calls} call{'s' * (self.calls != 1)} in {self.folder}"
        counts += f"; {self.unchecked} more cannot be checked." if self.unchecked else "."
        lines = [
            counts if self.incomplete is None else f"INCOMPLETE: {self.incomplete}",
            "The folder holds the script and its data: protect it as you do the data.",
        ]
        return "\n".join(lines)


def record(
    script: str | os.PathLike[str],
    out: str | os.PathLike[str],
    args: Sequence[str] = (),
    *,
    thorough: bool = False,
) -> Recorded:
    """Run an unchanged R script, and keep its calls of the functions that rcompat mirrors.

    It runs with Rscript in the current folder, and prints what it always prints. The recording
    holds the script's data. R is needed, but not rpy2.

    Parameters
    ----------
    script
        An .R, .Rmd or .qmd file.
    out
        The folder to write: a new or empty one, or an earlier recording, which is replaced.
    args
        The script's own arguments.
    thorough
        Put every probe to every result, whatever that costs. By default R answers them all only
        for the first three calls at each place, and only while that adds little to its time.

    Returns
    -------
    Recorded
        The folder, and whether the script ran to its end.
    """
    script, folder = Path(script), Path(out)
    is_document = script.suffix.lower() in _DOCUMENTS
    _check(script, folder, is_document)
    variables = os.environ | {"PARITY_SCRIPT": str(script), "PARITY_OUT": str(folder)}
    variables["PARITY_THOROUGH"] = str(thorough).upper()
    variables = MEMORY | variables | {"PARITY_MEMORY": " ".join(MEMORY.keys() - os.environ.keys())}
    recorder, variables["PARITY_COMPILED"] = cached_recorder()
    command = [rscript(), os.path.join(".", script) if str(script)[0] == "-" else str(script)]
    with tempfile.TemporaryDirectory() as temporary:
        startup, driver = Path(temporary, "start.R"), Path(temporary, "document.R")
        startup.write_text(_STARTUP.format(recorder), "utf-8")
        if is_document or _is_misread_by_rscript(_bytes_of(script)):
            driver.write_text(_RUN_DOCUMENT, "utf-8")
            command[1] = str(driver)
        (folder / DESCRIPTION).write_text("", "utf-8")
        sys.stdout.flush()
        words = [args] if isinstance(args, str) else list(map(str, args))
        _run([*command, *words], variables | {"R_TESTS": str(startup)})
    described = description_of(folder)
    if "Status" not in described:
        raise RWorkerError("R did not start the recorder. It needs R 4.2 or later.")
    status = described["Status"]
    workers = folder / "workers.txt"
    in_workers = len(set(workers.read_bytes().splitlines())) if workers.exists() else 0
    return Recorded(
        folder,
        int(described["Calls recorded"]),
        int(described["Calls that cannot be checked"]) + in_workers,
        None if status == "complete" else status.removeprefix("incomplete: "),
    )


def run_recording(script: Path, out: Path, args: Sequence[str], thorough: bool) -> int:
    """`record` for the command line, with its exit status."""
    try:
        recorded = record(script, out, args, thorough=thorough)
    except KeyboardInterrupt:
        print(f"Interrupted. {out} holds the calls so far, marked as incomplete.", file=sys.stderr)
        return INTERRUPTED
    print(recorded, file=sys.stderr)  # the standard output is the script's
    return int(recorded.incomplete is not None)


def _check(script: Path, folder: Path, is_document: bool) -> None:
    if not script.is_file():
        raise InputError(f"there is no file {script}")
    if not is_document and script.suffix.lower() not in (".r", ""):
        raise InputError(f"{script} is not an .R, .Rmd or .qmd file")
    if _bytes_of(script).startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError(f"{script} is in UTF-16, which R cannot run; save it as UTF-8")
    rscript()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()) and not (folder / DESCRIPTION).exists():
            raise InputError(f"{folder} holds other files and no recording; choose a new folder")
    except OSError as error:
        raise InputError(f"{folder} cannot be a recording's folder: {error.strerror}") from None


def _is_misread_by_rscript(text: bytes) -> bool:
    """As `is_run_by_recorder` in document.R."""
    return text.startswith(codecs.BOM_UTF8) or (b"\r" in text and b"\n" not in text)


def _bytes_of(script: Path) -> bytes:
    try:
        return script.read_bytes()
    except OSError as error:
        raise InputError(f"cannot read {script}: {error.strerror}") from None


def _run(command: list[str], variables: dict[str, str]) -> None:
    with subprocess.Popen(command, env=variables) as process:
        try:
            process.wait()
        except KeyboardInterrupt:
            try:  # a terminal's Ctrl-C reaches R too, which then closes the recording
                process.wait(_SECONDS_TO_CLOSE)
            except (subprocess.TimeoutExpired, KeyboardInterrupt):
                process.kill()
            raise


def rscript() -> str:
    program = r_program()
    beside = program and shutil.which("Rscript", path=Path(program).parent)
    if found := beside or shutil.which("Rscript", path=r_environment().get("PATH")):
        return found
    raise RAbsentError(
        "R was not found. Install R 4.2 or later, or point R_HOME to it; or take the file that "
        "`parity record --recorder` prints to a machine that has R."
    )
