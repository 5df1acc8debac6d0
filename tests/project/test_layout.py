"""The shape of the repository: small folders, locked versions, and docs whose links lead somewhere."""

import re
import tomllib
from collections import Counter
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_no_folder_holds_more_than_15_modules():
    modules = Counter(
        path.parent.relative_to(ROOT).as_posix()
        for top in ("server", "static", "tests")
        for path in (ROOT / top).rglob("*")
        if path.suffix in (".py", ".js", ".css") and path.name != "__init__.py" and "node_modules" not in path.parts
    )
    assert modules["tests"]
    assert {folder: count for folder, count in modules.items() if count > 15} == {}


def test_the_lock_holds_an_allowed_version_of_every_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    lines = (ROOT / "tests/constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            locked = [next(iter(pin.specifier)).version for pin in pins if pin.name == canonicalize_name(wanted.name)]
            assert any(wanted.specifier.contains(version) for version in locked), f"Refresh the lock for {wanted}"


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


def anchors(page):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_in_the_docs_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
