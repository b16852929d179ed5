"""A MkDocs hook that makes the API reference from the docstrings: a page for each R package."""

import inspect
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

import parity
import rcompat
from rcompat import datasets, declarations, estimators


def _entry(name: str, value: Any, original: str | None = None) -> str:
    path = f"{value.__module__}.{value.__name__}"
    lead = f"## {name}\n\n" + f"R's `{original}`.\n\n" * bool(original)
    return f"{lead}::: {path}\n"


def _pages() -> dict[str, list[str]]:
    pages = defaultdict(list)
    for name in sorted(rcompat.__all__, key=str.lower):
        value = getattr(rcompat, name)
        declared = declarations.function_of(value)
        if declared and declared.package:
            pages[declared.package].append(_entry(name, value, declared.original))
        elif inspect.isclass(value):
            page = "errors" if issubclass(value, Exception) else "classes"
            pages[page].append(_entry(name, value))
        elif callable(value):
            pages["rcompat"].append(_entry(name, value))
    for module in (datasets, estimators, parity):
        page = module.__name__.rpartition(".")[2]
        pages[page] += [_entry(name, getattr(module, name)) for name in module.__all__]
    return dict(sorted(pages.items(), key=lambda page: page[0].lower()))


def on_config(config: Any) -> None:
    config.nav.append({"Reference": [{page: f"reference/{page}.md"} for page in _pages()]})


def on_files(files: Files, config: Any) -> None:
    for page, entries in _pages().items():
        content = "\n".join([f"# {page}\n", *entries])
        files.append(File.generated(config, f"reference/{page}.md", content=content))
    readme = Path(config.docs_dir).with_name("README.md").read_text(encoding="utf-8")
    files.append(File.generated(config, "index.md", content=_as_home_page(readme)))


def _as_home_page(readme: str) -> str:
    """Links into docs/ lose that folder; those to the rest of the repository become plain text."""
    outside = r"\[([^]]*)\]\((?!docs/|https?:|#)[^)]*\)"
    return re.sub(outside, r"\1", readme).replace("](docs/", "](")
