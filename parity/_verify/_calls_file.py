"""``calls.py``: the recorded calls in rcompat's spelling, as the start of a port."""

import builtins
import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

import rcompat
from rcompat import declarations

from .._compare._arguments import FURTHER, positional_names
from .._compare._values import python_name
from .._recording._model import Earlier, Recording, Step
from .._recording._outcome import StepOutcome
from .._recording._values import within
from ._literals import comment, fresh_name, is_name, literal
from ._loops import Loop, Node, Statement, collapsed, length_of, statements_in
from ._mismatch import shortened

_FILE = "calls.py"
_HEAD = '''"""The calls of an R script, in rcompat's spelling.

It runs as it is, on the data that R had. Replace each recorded value by your own preparation, and
check every change with `parity verify DIR THIS_FILE`. Once edited, it is never written over.
"""
'''
_SEAL = "# As written by parity verify: {}\n"
_WIDTH = 100
_USUAL_KIND = 10403
_SETTERS = {"collation": ("set_collation", "ICU"), "blas": ("set_blas", "openblas")}
_OWN_NAMES = {"parity", "recorded", "results", "contextlib", "n", *(f"n{i}" for i in range(2, 20))}


def write_calls(recording: Recording, replayed: Sequence[StepOutcome] | None) -> str:
    """Write the file unless the user has changed it, and say which.

    A replay shows what rcompat does not take, so without one an existing file is the better one.
    """
    path = recording.folder / _FILE
    if replayed is not None:
        recording = replace(recording, steps=tuple(map(_as_replayed, replayed)))
    if path.is_symlink():
        return f"{path} is a link, so it was left alone."
    if path.exists():
        if replayed is None:
            return ""
        *lines, last = path.read_text("utf-8", "replace").splitlines(keepends=True) or [""]
        if last != _seal("".join(lines)):
            return f"{path} has your edits, so it was left alone."
    text = _Writer(recording).text()
    path.write_text(text + _seal(text), "utf-8")
    return f"To start the port: {path}"


def _as_replayed(outcome: StepOutcome) -> Step:
    step = outcome.step
    was_made = outcome.checks or outcome.is_picture or step.is_picture
    return step if was_made else replace(step, obstacle=step.obstacle or outcome.reason)


def _seal(text: str) -> str:
    return _SEAL.format(hashlib.sha256(text.encode()).hexdigest()[:16])


def _earlier(value: Any) -> list[int]:
    return [item.step for item in within(value) if isinstance(item, Earlier)]


class _Writer:
    def __init__(self, recording: Recording) -> None:
        self._recording, steps = recording, recording.steps
        self._source = recording.script_text.split("\n")
        self._imports: set[str] = set()
        self._taken = {*_OWN_NAMES, *dir(rcompat), *dir(builtins)}
        self._values: dict[int | str, str] = {}
        self._obstacles = self._find_obstacles()
        self._starts = self._find_starts()
        keys = [
            (it.place, it.function, it.code, *it.arguments, it.error is None, self._obstacle(it))
            for it in steps
        ]
        self._nodes = collapsed(steps, keys)
        statements = list(statements_in(self._nodes))
        self._statement_of = {step.number: it for it in statements for step in it.steps}
        self._needed = {n for step in steps for n in _earlier(dict(step.arguments))}
        self._names: dict[Statement, str] = {}
        self._kept: set[Statement] = set()

    def text(self) -> str:
        # The first pass finds the results that must be kept by number.
        fresh = set(self._taken), dict(self._starts)
        self._body()
        (self._taken, self._starts), self._values, self._names = fresh, {}, {}
        body = self._body()
        folder = literal(str(self._recording.folder.absolute()), set())
        setup = [f'recorded = parity.RecordedValues({folder}, globals().get("__file__"))']
        setup += ["results = {}"] * bool(self._kept)
        for setting, (setter, usual) in _SETTERS.items():
            if (value := self._recording.settings.get(setting, usual)) != usual:
                self._imports.add(setter)
                setup.append(f"{setter}({literal(value, set())})  # as that R")
        imports = ["import contextlib", ""] * ("RCompatError" in self._imports) + ["import parity"]
        if names := sorted(self._imports):
            line = f"from rcompat import {', '.join(names)}"
            imports += [line] if len(line) <= _WIDTH else _call("from rcompat import ", names, "")
        return "\n".join([_HEAD, *imports, "", *setup, *body, "", ""])

    def _body(self) -> list[str]:
        lines: list[str] = []
        for node in self._nodes:
            self._before: list[str] = []
            own = list(self._lines([node], None, 0, ""))
            is_single = isinstance(node, Statement)
            lines += ["", *own[:is_single], *self._before, *own[is_single:]]
        return lines

    def _find_obstacles(self) -> dict[int, str]:
        found: dict[int, str] = {}
        for step in self._recording.steps:
            if step.obstacle:
                found[step.number] = step.obstacle
            elif step.is_picture and not step.draws:
                found[step.number] = "it only draws a picture, and may be left out"
            elif any(number in found for number in _earlier(dict(step.arguments))):
                found[step.number] = "it needs a result that is not made above"
        return found

    def _obstacle(self, step: Step) -> str | None:
        return self._obstacles.get(step.number)

    def _find_starts(self) -> dict[int, int | None]:
        """The steps before which the stream must be set: to this seed, or else to R's state."""
        starts: dict[int, int | None] = {}
        steps = [step for step in self._recording.steps if step.state_before is not None]
        is_usual = all(step.state_before[0] == _USUAL_KIND for step in steps)  # type: ignore[index]
        state: Any = None
        for step in steps:
            if self._obstacle(step) or not (step.draws or step.seeding or state is not None):
                continue
            if step.seeding and step.seeding.is_direct and is_usual:
                starts[step.number] = step.seeding.seed
            elif not np.array_equal(state, step.state_before):  # type: ignore[arg-type]
                starts[step.number] = None
            state = step.state_after
        return starts

    def _lines(
        self, nodes: Sequence[Node], counter: str | None, depth: int, indent: str
    ) -> Iterator[str]:
        """``counter`` holds the number of the first step of these nodes."""
        offset = 0
        for node in nodes:
            first = next(statements_in([node]))

            def number(ahead: int = 0, offset: int = offset, first: Statement = first) -> str:
                if counter is None:
                    return str(first.steps[0].number + ahead)
                return f"{counter} + {offset + ahead}".removesuffix(" + 0")

            if isinstance(node, Statement):
                yield from (indent + line for line in self._statement(node, number(), indent))
            else:
                if counter is None and not any(it.number in self._starts for it in first.steps[1:]):
                    yield from self._start(Statement(first.shape, first.steps[:1]), number())
                    self._starts.pop(first.steps[0].number, None)
                yield from self._loop(node, number(), number(length_of([node])), depth, indent)
            offset += length_of([node])

    def _loop(self, loop: Loop, start: str, end: str, depth: int, indent: str) -> Iterator[str]:
        counter = f"n{depth + 1}" if depth else "n"
        stride = f", {length_of(loop.body)}" * (length_of(loop.body) > 1)
        yield f"{indent}for {counter} in range({start}, {end}{stride}):  # {loop.rounds:,} rounds"
        yield from self._lines(loop.body, counter, depth + 1, f"{indent}    ")
        if all(self._obstacle(it.steps[0]) for it in statements_in(loop.body)):
            yield f"{indent}    pass"

    def _start(self, statement: Statement, number: str) -> list[str]:
        if not any(step.number in self._starts for step in statement.steps):
            return []
        seeds = [self._starts.get(step.number) for step in statement.steps]
        if None not in seeds and len(set(seeds)) == 1:
            self._imports.add("set_seed")
            return [f"set_seed({literal(seeds[0], set())})"]
        seeding = statement.steps[0].seeding
        done = "drew" if seeding is None else f"set the seed {literal(seeding.seed, set())}"
        done += " and drew" * bool(seeding and not seeding.is_direct)
        done += " (the first time)" * bool(seeding and len(seeds) > 1)
        self._imports.add("set_random_seed")
        return [f"set_random_seed(recorded.state({number}))  # R {done} before this call"]

    def _statement(self, statement: Statement, number: str, indent: str) -> list[str]:
        step = statement.steps[0]
        line = self._line_of(step)
        is_whole = line.count("(") == line.count(")") and "(" in line
        shown = line if is_whole else " ".join(step.code.split())
        lines = [comment(shortened(f"{step.place}: {shown}", 4 * _WIDTH))]
        if obstacle := self._obstacle(step):
            return [*lines, comment(f"Not made here: {obstacle}.")]
        lines += self._start(statement, number)
        arguments = [
            self._argument(statement, name, place, number)
            for place, name in enumerate(sorted(step.arguments, key=_order_in(step)))
            if name != "file"  # a recording must not choose what is written
        ]
        # Further models follow the first, before any keyword.
        arguments.sort(key=lambda text: bool(re.match(r"\w+=|\*\*", text)))
        self._imports.add(step.function)
        if step.error is not None:
            self._imports.add("RCompatError")
            lines.append("with contextlib.suppress(RCompatError):  # R fails here")
            return lines + [f"    {x}" for x in _call(step.function, arguments, f"{indent}    ")]
        return lines + _call(self._target(statement, number), arguments, indent)

    def _line_of(self, step: Step) -> str:
        own = re.split(r"[/\\]", self._recording.script.path)[-1]
        line = step.place.line if re.split(r"[/\\]", step.place.file)[-1] == own else None
        return self._source[line - 1].strip() if line and 0 < line <= len(self._source) else ""

    def _target(self, statement: Statement, number: str) -> str:
        """The start of the statement, up to the call's parenthesis."""
        step = statement.steps[0]
        assigned = step.assigned
        if not assigned and not any(it.number in self._needed for it in statement.steps):
            return step.function
        name = self._name(assigned or f"{step.function}_{step.number}")
        self._names[statement] = name
        return f"{name} = {f'results[{number}] = ' * (statement in self._kept)}{step.function}"

    def _name(self, wanted: str) -> str:
        name = fresh_name(wanted + "_data" * (wanted in ("train", "test")), self._taken)
        self._taken.add(name)
        return name

    def _argument(self, statement: Statement, name: str, place: int, number: str) -> str:
        step = statement.steps[0]
        values = [each.arguments[name] for each in statement.steps]
        text = self._value(statement, name, values, number)
        if name == FURTHER:
            return text[1:-1] if text.startswith("[") else f"*{text}"
        function = declarations.public(step.function)
        leading = positional_names(function)
        # A formula in first place selects the formula method.
        is_first = leading[:1] == [name] or (name == "formula" and leading[:1] == ["x"])
        if (place == 0 and is_first) or (FURTHER in step.arguments and name in leading):
            return text
        return f"{name}={text}" if is_name(name) else f"**{{{literal(name, set())}: {text}}}"

    def _value(self, statement: Statement, name: str, values: list[Any], number: str) -> str:
        fetch = f"recorded.argument({number}, {literal(name, set())}"
        if _earlier(values):
            if type(values[0]) in (list, tuple) and len(set(map(len, values))) == 1:
                items = [self._result(statement, list(column)) for column in zip(*values)]
                if all(items):
                    return f"[{', '.join(map(str, items))}]"
            elif variable := self._result(statement, values):
                return variable
            self._kept |= {self._statement_of[step] for step in _earlier(values)}
            return f"{fetch}, results)"
        imports: set[str] = set()
        distinct = list({id(value): value for value in values}.values())
        text = literal(values[0], imports)
        if text is not None and all(literal(value, set()) == text for value in distinct[1:]):
            self._imports |= imports
            is_long = len(text) > _WIDTH // 2 and not isinstance(values[0], str)
            return self._variable(statement, name, text, text) if is_long else text
        if len(distinct) > 1:
            return f"{fetch})"
        source = f"recorded.argument({statement.steps[0].number}, {literal(name, set())})"
        return self._variable(statement, name, id(values[0]), source)

    def _variable(self, statement: Statement, name: str, key: int | str, source: str) -> str:
        """Set before the statement or its loop, unless an earlier one has this value."""
        if key not in self._values:
            self._values[key] = self._name(_variable_in(statement.steps[0], name))
            self._before.append(f"{self._values[key]} = {source}")
        return self._values[key]

    def _result(self, statement: Statement, values: list[Any]) -> str | None:
        """The variable that holds this earlier result each time that the statement runs."""
        if not all(isinstance(value, Earlier) for value in values):
            return None
        source, part = self._statement_of[values[0].step], values[0].part
        numbers = [step.number for step in source.steps]
        latest = np.searchsorted(numbers, [step.number for step in statement.steps]) - 1
        is_latest = all(
            place >= 0 and (value.step, value.part) == (numbers[place], part)
            for place, value in zip(latest, values)
        )
        attribute = "" if part is None else f".{python_name(part)}"
        if is_latest and source in self._names and (not attribute or is_name(attribute[1:])):
            return self._names[source] + attribute
        return None


def _order_in(step: Step) -> Callable[[str], tuple[bool, ...]]:
    """R's order, but that the formula or the model comes first, and then the data."""
    leading = positional_names(declarations.public(step.function))
    first = "formula" if "formula" in step.arguments else next(iter(leading), None)
    is_data = ("data", "newdata").__contains__
    if FURTHER in step.arguments:
        return lambda name: (name not in leading, *(name != other for other in leading))
    return lambda name: (name != first, name != "train_x", not is_data(name))


def _variable_in(step: Step, name: str) -> str:
    """What the R script calls this argument's value, if it has a name there."""
    written = re.search(rf"\b{re.escape(name)} = ([A-Za-z][\w.]*)[,)]", step.code)
    if not written and name in ("data", "newdata") and step.function != "glm":
        written = re.match(r"[\w.:]+\([^,=(]*, ([A-Za-z][\w.]*)[,)]", step.code)
    return written[1] if written else name


def _call(start: str, arguments: Sequence[str], indent: str) -> list[str]:
    line = f"{start}({', '.join(arguments)})"
    if len(indent + line) <= _WIDTH:
        return [line]
    return [f"{start}(", *(f"    {argument}," for argument in arguments), ")"]
