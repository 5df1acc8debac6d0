"""What a built site carries."""

import ast
import re
import sys
import tempfile
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from fabl.site import packages
from fabl.site.folder import read_folder
from fabl.web.served.built_engine import cache_folder
from sites import unpacked

ROOT = Path(__file__).parents[2]
LINES = [line for line in packages.WHEELS.read_text("utf-8").splitlines() if not line.startswith("#")]
PINS = dict(line.split()[0].split("==") for line in LINES)
NEVER_IN_A_BROWSER = {
    "numba": "the kernels come compiled",
    "llvmlite": "the kernels come compiled",
    "platformdirs": "nothing is kept on disk",
    "psutil": "there are no other processes",
    "uvicorn": "the worker takes the server's place",
    "pillow": "the browser decodes pictures",
    "plotly": "only its script is used",
    "pyodide": "it comes from npm",
}


def test_the_pins_suit_the_project_and_each_other():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    for requirement in map(Requirement, wanted):
        assert requirement.name not in PINS or PINS[requirement.name] in requirement.specifier
    browser = {"python_version": "3.14", "python_full_version": "3.14.0", "sys_platform": "emscripten", "extra": ""}
    for name, content in packages.wheels(cache_folder(), print).items():
        needs = re.findall(r"^Requires-Dist: (.*\S)", content.decode(), re.M) if name.endswith("/METADATA") else []
        for need in map(Requirement, needs):
            if not need.marker or need.marker.evaluate(browser):
                assert PINS[canonicalize_name(need.name)] in need.specifier, name


def test_every_package_that_the_engine_imports_is_pinned(site_folder):
    archive = next(site_folder.glob("engine/*/lab.bin"))
    modules = [name for name, _ in unpacked(archive.name, archive.read_bytes()) if name.endswith(".pyc")]
    imported = set()
    for module in modules:
        for node in ast.walk(ast.parse((ROOT / "server" / module.removeprefix("lab/")[:-1]).read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if isinstance(node, ast.ImportFrom) else [alias.name for alias in node.names]
                imported |= {name.partition(".")[0] for name in names}
    owners = packages_distributions()
    outside = imported - sys.stdlib_module_names - {"fabl"}
    needed = {canonicalize_name(owners.get(name, [name])[0]) for name in outside}
    assert "numpy" in needed
    assert needed - PINS.keys() - NEVER_IN_A_BROWSER.keys() == set()


def test_no_path_of_this_computer_is_in_the_site(site_folder):
    files = dict(file for name, content in read_folder(site_folder).items() for file in unpacked(name, content))
    del files["pyodide/pyodide.asm.wasm"]  # it is copied as it is, and names its maker's temporary folder
    temporary = Path(tempfile.gettempdir(), tempfile.gettempprefix())
    for place in (ROOT, site_folder.parent, cache_folder(), temporary, Path(sys.prefix, "lib")):
        assert [name for name, content in files.items() if bytes(place) in content] == [], place


def test_each_bundled_package_has_its_licence(site_folder):
    index = (site_folder / "licences/index.html").read_text("utf-8")
    texts = {
        canonicalize_name(title): (site_folder / "licences" / name).read_text("utf-8-sig")
        for name, title in re.findall(r'<li><a href="(.*?)">([^ <]*)', index)
    }
    for name in (
        *PINS,
        *(package.name for package in packages.EDITOR),
        "pyodide",
        "cpython",
        "emscripten",
        "plotly-js",
        "numba",
    ):
        assert re.search("permission|redistribution|grants", texts[name], re.IGNORECASE), name
    assert f"github.com/pyodide/pyodide/tree/{packages.PYODIDE.version}" in texts["pyodide"]
    assert (site_folder / ".nojekyll").exists()
