"""The commands. The heavy imports wait until a command needs them, so --help is quick."""

import contextlib
import enum
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from ._errors import INTERRUPTED, NO_VERDICT, InputError

app = typer.Typer(
    help="Hold rcompat to R: on your own script (record, verify), or on identical folds (bench, "
    "check). Exit status: 0 the same (or one engine ran), 1 different or unverified, 2 bad input "
    "or set-up.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


class Engine(enum.StrEnum):
    both = "both"
    python = "python"
    r = "r"


class DecimalMark(enum.StrEnum):
    point = "."
    comma = ","


Learners = Annotated[
    str | None,
    typer.Option(
        metavar="A,B",
        help="By default nnet,lvq,svm,bagging,randomForest,lda,glm,rpart. "
        "Also: knn,multinom,gbm,adaboost,ksvm.",
    ),
]
Repeats = Annotated[int, typer.Option(help="Repeats of the cross-validation.")]
Folds = Annotated[int, typer.Option(help="Folds in each repeat.")]
Seed = Annotated[int, typer.Option(help="Seed of the folds and of the tasks' seeds.")]
Engines = Annotated[Engine, typer.Option(help="Which engines run.")]
Jobs = Annotated[int | None, typer.Option(help="Worker processes; by default one for each core.")]
Out = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Store the results and report.html here, or resume from here."
    ),
]
Timeout = Annotated[float | None, typer.Option(help="Seconds that R may take for one task.")]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the tasks on this Dask cluster.")
]
Median = Annotated[bool, typer.Option("--median", help="Show median errors instead of means.")]
Blas = Annotated[
    str | None,
    typer.Option(
        metavar="KIND",
        help="Whose rounding poly() and ordered factors get: openblas (the default), "
        "openblas-avx512, reference or installed. `parity doctor` names your R's.",
    ),
]
Collation = Annotated[
    str | None, typer.Option(metavar="ICU|C", help="How the levels of text sort; by default ICU.")
]


ScriptArguments = Annotated[
    list[str] | None, typer.Argument(metavar="[-- ARGS]", help="The script's own arguments.")
]


@app.command()
def record(
    script: Annotated[Path | None, typer.Argument(help="An .R, .Rmd or .qmd file.")] = None,
    args: ScriptArguments = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The recording, which will hold the script's data."),
    ] = None,
    thorough: Annotated[
        bool, typer.Option("--thorough", help="Put every probe to every result, however slow.")
    ] = False,
    recorder: Annotated[
        bool, typer.Option("--recorder", help="Print the recorder, for an R that has no Python.")
    ] = False,
) -> None:
    """Run an unchanged R script, and keep its fits and predictions for `parity verify`."""
    from ._recording._cache import cached_recorder
    from ._recording._record import run_recording

    if recorder:
        print(cached_recorder()[0], end="")
        return
    if script is None or out is None:
        raise InputError("give a script and a folder: parity record analysis.R --out DIR")
    raise typer.Exit(run_recording(script, out, args or (), thorough))


@app.command()
def verify(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out of `parity record`.")],
    port: Annotated[Path | None, typer.Argument(help="The script's port to Python.")] = None,
    args: ScriptArguments = None,
) -> None:
    """Refit a recording's calls in Python, or hold a port to it. This needs no R."""
    import parity

    result = parity.verify(folder, port, args or ())
    print(result)
    raise typer.Exit(result.status)


@app.command()
def bench(
    datasets: Annotated[
        str | None,
        typer.Option(
            metavar="A,B", help="By default BreastCancer,Heart,PimaIndiansDiabetes,Ionosphere."
        ),
    ] = None,
    learners: Learners = None,
    repeats: Repeats = 10,
    folds: Folds = 10,
    seed: Seed = 1,
    engine: Engines = Engine.both,
    jobs: Jobs = None,
    out: Out = None,
    timeout: Timeout = None,
    scheduler: Scheduler = None,
    median: Median = False,
    blas: Blas = None,
    collation: Collation = None,
    pima: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own copy of PimaIndiansDiabetes, as in mlbench."),
    ] = None,
) -> None:
    """The benchmark of Kurt Hornik's talk, from both engines."""
    from ._bench._plan import make_plan

    protocol: dict[str, Any] = {"repeats": repeats, "folds": folds, "seed": seed, "pima": pima}
    with _settings(blas=blas, collation=collation) as settings:
        plan = make_plan(datasets, learners, **protocol)
        given = {"datasets": datasets, "learners": learners, **protocol, **settings}
        command = _command(["bench"], **given, engine=engine)
        _run(plan, command, engine, jobs, out, timeout, scheduler, median)


@app.command()
def check(
    file: Annotated[
        Path,
        typer.Argument(
            help="A text table, packed or not; xlsx, Parquet, .rds, .RData, Stata, SPSS or SAS."
        ),
    ],
    formula: Annotated[str, typer.Option(help="An R formula, such as 'y ~ . - id'.")],
    factor: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Columns to read as factors. May be repeated."),
    ] = None,
    na: Annotated[
        list[str] | None,
        typer.Option(help="Text that means missing, beside NA and nothing. May be repeated."),
    ] = None,
    sheet: Annotated[
        str | None, typer.Option(help="The workbook's sheet, or the data frame of an .RData file.")
    ] = None,
    encoding: Annotated[str | None, typer.Option(help="Of a text file; by default UTF-8.")] = None,
    decimal: Annotated[
        DecimalMark | None, typer.Option(help="The decimal mark, where the file cannot tell.")
    ] = None,
    learners: Learners = None,
    repeats: Repeats = 10,
    folds: Folds = 10,
    seed: Seed = 1,
    engine: Engines = Engine.both,
    jobs: Jobs = None,
    out: Out = None,
    timeout: Timeout = None,
    scheduler: Scheduler = None,
    median: Median = False,
    blas: Blas = None,
    collation: Collation = None,
) -> None:
    """The same protocol on your own table."""
    from ._bench._plan import UserData, make_plan
    from ._files._read import read_table

    reading: dict[str, Any] = {"sheet": sheet, "encoding": encoding, "decimal": decimal}
    protocol: dict[str, Any] = {"repeats": repeats, "folds": folds, "seed": seed}
    given = {"formula": formula, "factor": factor, "na": na, **reading, "learners": learners}
    with _settings(blas=blas, collation=collation) as settings:
        table = read_table(file, formula, factors=factor or (), na=na or (), **reading)
        data = {table.name: UserData(table.frame, formula, table.notes)}
        plan = make_plan(data, learners, **protocol)
        command = _command(["check", str(file)], **given, **protocol, **settings, engine=engine)
        _run(plan, command, engine, jobs, out, timeout, scheduler, median)


@app.command()
def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out of a finished run.")],
    median: Median = False,
) -> None:
    """Print a stored run's tables, and write its report.html again."""
    from ._bench._store import read_run, write_report
    from ._report._terminal import data_text

    result = read_run(folder)
    print(data_text(result.manifest["datasets"]))
    write_report(folder, result)
    _conclude(result, median, folder)


@app.command()
def doctor() -> None:
    """What was found of R, its packages and rpy2, and how to mend the rest."""
    from ._doctor import diagnose

    lines, ready = diagnose()
    print("\n".join(lines))
    raise typer.Exit(0 if ready else NO_VERDICT)


@contextlib.contextmanager
def _settings(**options: str | None) -> Iterator[dict[str, str]]:
    """Puts those that were given in force."""
    from rcompat.base import using_settings

    given = {name: value for name, value in options.items() if value is not None}
    with using_settings(given):
        yield given


def _command(words: list[str], **options: Any) -> str:
    """The command that repeats a run, without the options that cannot change its results."""
    for name, given in options.items():
        for value in given if isinstance(given, list) else [] if given is None else [given]:
            words += [f"--{name}", str(value)]
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join(["parity", *words])


def _run(
    plan: Any,
    command: str,
    engine: Engine,
    jobs: int | None,
    out: Path | None,
    timeout: float | None,
    scheduler: str | None,
    median: bool,
) -> None:
    from ._bench._run import run_plan
    from ._report._terminal import data_text

    print(data_text(plan.describe_datasets()), flush=True)
    try:
        result = run_plan(plan, command, engine.value, jobs, out, timeout, scheduler, True)
    except KeyboardInterrupt:
        kept = "The same command resumes." if out else "With --out, a run can be resumed."
        print(f"Interrupted. {kept}", file=sys.stderr)
        raise typer.Exit(INTERRUPTED) from None
    _conclude(result, median, out)


def _conclude(result: Any, median: bool, folder: Path | None) -> None:
    from ._report._terminal import tables_text

    print(f"\n{tables_text(result, 'median' if median else 'mean')}\n")
    if folder is not None:
        print(f"Report: {folder / 'report.html'}")
    typer.secho(result.verdict, bold=True, fg="red" if result.status else "green")
    raise typer.Exit(result.status)
