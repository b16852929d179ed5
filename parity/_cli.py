"""The command line's entry, and its exit status."""

import io
import sys
import traceback
from pathlib import Path

from ._errors import NO_VERDICT, ParityError


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a label that the terminal lacks must not stop us
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _run(sys.argv[1:])
    except Exception as error:  # Python's own status would be that of DIFFERENT
        from rcompat import RCompatError

        if isinstance(error, ParityError | RCompatError):
            print(f"parity: {error}", file=sys.stderr)
        else:
            traceback.print_exc()
        sys.exit(NO_VERDICT)


def _run(words: list[str]) -> None:
    match words:
        # Typer's start would be a third of what recording adds to a short script.
        case ["record", script, "--out", out, *rest] if rest[:1] in ([], ["--"]):
            if not script.startswith("-"):
                from ._recording._record import run_recording

                sys.exit(run_recording(Path(script), Path(out), rest[1:], thorough=False))
    from ._commands import app

    app(prog_name="parity", windows_expand_args=False)  # --na "?" names no files
