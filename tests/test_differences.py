"""Each entry of docs/differences.md has its line in differences.toml, whose tests exist."""

import re
import tomllib
from pathlib import Path

from tests.parity.support import cases_of, families

TESTS = Path(__file__).parent
LINKS = tomllib.loads((TESTS / "differences.toml").read_text(encoding="utf-8"))


def entries_by_section():
    page = (TESTS.parent / "docs" / "differences.md").read_text(encoding="utf-8")
    for title, text in re.findall(r"^## (.*)\n((?:(?!## ).*\n)*)", page, re.MULTILINE):
        if title != "Signatures":  # test_formals.py reads that one
            yield title, re.findall(r"^\| (.*?) \|", text, re.MULTILINE)[1:]


def test_entries_and_links_match_one_to_one():
    sections = dict(entries_by_section())
    assert list(sections) == list(LINKS)
    for title, entries in sections.items():
        assert len(entries) == len(LINKS[title]), title
        for entry, opening in zip(entries, LINKS[title]):
            assert entry.startswith(opening)


def test_the_linked_tests_exist():
    source = "".join(path.read_text(encoding="utf-8") for path in TESTS.rglob("test_*.py"))
    cases = [name for family in families() for name in cases_of(family)]
    for name in (
        name for section in LINKS.values() for names in section.values() for name in names
    ):
        if name.startswith('"'):
            assert any(case.startswith(name.strip('"')) for case in cases), name
        else:
            assert f"def {name}(" in source, name
