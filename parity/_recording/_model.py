"""A recording of an R script, as Python sees it. Nothing in it is code that we run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rcompat import declarations

from .._arithmetic import Arithmetic
from .._compare._answers import Answer


@dataclass(frozen=True)
class Place:
    """Where a call stands. ``line`` is None if it is written nowhere in ``file``."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Earlier:
    """An argument that is the result of the step of this number, or the ``part`` of that name."""

    step: int
    part: str | None = None
    r_class: str = field(default="", compare=False)


@dataclass(frozen=True)
class Opaque:
    """An argument that Python has no value for, such as a function written in R."""

    description: str
    text: str = ""


@dataclass(frozen=True)
class Seeding:
    """The script's last ``set.seed`` since the step before."""

    seed: int
    #: Whether nothing was drawn between it and the step.
    is_direct: bool
    place: Place | None = None


@dataclass(frozen=True, eq=False)
class Step:
    """One outermost call of a function that rcompat mirrors. Steps are in the order of their ends.

    Attributes
    ----------
    number
        From 1.
    function
        Its name in rcompat. A method has its generic's name, with the model as ``object``.
    code
        The call as R's text, to show.
    arguments
        By rcompat's names, as `rcompat.base.named_arguments` gives them, and as rcompat takes
        them; `call_with` makes the call. Further models, as in ``anova(a, b)``, are a tuple under
        ``"*"``. ``data`` is the whole table that R's model frame was built from, or a dict if the
        formula names variables of the workspace; ``subset`` and ``weights`` are values. Equal data
        is one object, which must not be changed. A value may be an `Earlier` or an `Opaque`.
    variables
        The names in ``data`` that the formula uses.
    rows
        How many rows R's model frame had, after ``subset`` and ``na.action``.
    ignored
        R's text of the arguments that R never evaluated or rcompat's function does not have.
    obstacle
        Why the call cannot be made from the recording alone. A port may still be held to it.
    state_before, state_after
        ``.Random.seed`` around the function's own draws. None for a generator that rcompat lacks.
    arguments_draw
        Whether evaluating the arguments drew too. R evaluates some of them more than once.
    error
        R's message, if the call failed.
    answers
        R's answers by `key_of` each probe that it was asked.
    is_brief
        Whether R was asked only for the result's fields, with checksums for the long ones, as in
        the later rounds of a loop.
    inside
        The package's function that made the call, if the script did not.
    assigned
        R's text of the variable that the result was assigned to.
    subject
        The declared function or class whose probes R answered.
    new_rows
        The rows of the training data, from 0, that the probes predicted.
    """

    number: int
    function: str
    place: Place
    code: str
    arguments: Mapping[str, Any]
    variables: tuple[str, ...] = ()
    rows: int | None = None
    ignored: Mapping[str, str] = field(default_factory=dict)
    obstacle: str | None = None
    state_before: NDArray[np.int32] | None = None
    state_after: NDArray[np.int32] | None = None
    seeding: Seeding | None = None
    arguments_draw: bool = False
    error: str | None = None
    r_class: tuple[str, ...] = ()
    answers: Mapping[str, Answer] = field(default_factory=dict)
    is_brief: bool = False
    inside: str | None = None
    assigned: str | None = None
    subject: str | None = None
    new_rows: tuple[int, ...] = ()

    @property
    def is_picture(self) -> bool:
        """Whether the call draws a picture, so that rcompat returns only its axes."""
        declared = declarations.function_of(self.function)
        returned = declared and declared.function.__annotations__.get("return")
        return "Axes" in str(returned) and self.arguments.get("plot") is not False

    @property
    def draws(self) -> bool:
        return not np.array_equal(self.state_before, self.state_after)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Unchecked:
    """Something that the script did ``count`` times and that cannot be checked.

    Only a picture has ``matters`` false: it is listed, but leaves the verdict alone.
    """

    what: str
    place: Place
    reason: str
    count: int = 1
    matters: bool = True


@dataclass(frozen=True)
class FileDigest:
    """``sha256`` is None if that R had no means to compute it."""

    path: str
    size: int
    sha256: str | None
    md5: str | None = None


@dataclass(frozen=True, eq=False)
class Recording:
    """A folder that `parity.record` wrote.

    Attributes
    ----------
    incomplete
        Why the recording stops early, if it does: the script failed or was killed, or the folder
        is damaged.
    files
        Those that the script read or sourced, apart from itself.
    versions
        Of "R", "platform", the "recorder" and each package that was loaded.
    settings
        That R's collation and BLAS, for `rcompat.base.using_settings`.
    start_state
        ``.Random.seed`` as the script began; R had seeded itself from the clock.
    """

    folder: Path
    script: FileDigest
    script_text: str
    script_arguments: tuple[str, ...]
    started: str
    steps: tuple[Step, ...]
    unchecked: tuple[Unchecked, ...]
    incomplete: str | None
    files: tuple[FileDigest, ...]
    versions: Mapping[str, str]
    arithmetic: Arithmetic
    settings: Mapping[str, str]
    start_state: NDArray[np.int32] | None = None
