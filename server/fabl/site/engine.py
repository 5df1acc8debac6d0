"""Packs the engine for a browser. static/js/engine/worker.js unpacks it.

An archive is gzipped here, since a host may not compress. It holds a 4-byte length, that much JSON with each file's
path and size, and then the files. One archive has Python and the packages, and the other has the lab itself. So a
visitor fetches only the small one again after most changes. A course's lessons are a third, so that a server can use
the same engine without them.
"""

import contextlib
import gzip
import io
import json
import re
import subprocess
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from fabl.data import MAZES, STATIC, TEMPLATES
from fabl.errors import InputError
from fabl.experiments.charts.figures import plotly_script
from fabl.site.browser.host import COURSE, KERNELS
from fabl.site.editor import ENTRY
from fabl.site.folder import digest_of, read_folder, write_files
from fabl.site.kernels import compile_kernels
from fabl.site.packages import Files
from fabl.web.config import Archive, EngineFiles

_PACKAGE = Path(__file__).parents[1]
_COMPILER = Path(__file__).with_name("bytecode.cjs")
_UNUSED_IN_PACKAGES = re.compile(
    r".*(/tests/|\.(pyi|pxd|pyx|h|c|a|typed|md|ini|pc|csv)$|-linux-gnu\.so$|\.dist-info/(?!entry_points|METADATA))"
    r"|numpy/(f2py|fft|polynomial|random/_examples|testing|_pyinstaller)/|pydantic/(v1/|mypy)|anyio/_backends/"
)
_UNUSED_IN_PYTHON = re.compile(
    r"(_pyrepl|multiprocessing|unittest|wsgiref|xmlrpc)/"
    r"|(doctest|ftplib|imaplib|mailbox|optparse|pdb|pickletools|pydoc|smtplib|http/server|http/cookiejar)\.py"
)
# The package whose import fetches an extra, and the folders in that extra.
_EXTRAS = {
    "openpyxl": ("openpyxl/", "et_xmlfile/"),
    "jinja2": ("jinja2/", "markupsafe/"),
    "numpy.random": ("numpy/random/",),
}
_UNUSED_IN_LAB = re.compile(r".*__pycache__|(bench|cli|gym)/|site/(?!browser/|__init__)|(static|templates|mazes)/")


def pack_engine(
    pyodide: Files, wheels: Files, editor: Files, cache: Path, say: Callable[[str], None]
) -> tuple[EngineFiles, Files]:
    """The addresses that pages are given, and the files at them. Each address changes with its content."""
    site: Files = {}

    def publish(files: Files) -> str:
        folder = _folder_of(files)
        site.update(_under(folder, files))
        return folder

    def publish_archive(name: str, content: bytes) -> Archive:
        return {"address": publish({name: content}) + name, "size": len(content)}

    # Many hosts do not know .mjs, and would send it as a type that browsers refuse to run.
    scripts = {name.replace(".mjs", ".js"): pyodide[name] for name in ("pyodide.mjs", "pyodide.asm.mjs")}
    python = _cached_python(pyodide, wheels, cache, say)
    lab = _archive(_under("lab/", _lab(pyodide, cache, say)))
    # An exported report holds Plotly's script, which is all that the lab uses of that package.
    plotly = _zip({"plotly/__init__.py": b"", "plotly/package_data/plotly.min.js": plotly_script().read_bytes()})
    extras = {name: python[f"{name}.zip"] for name in _EXTRAS} | {"plotly": plotly}
    worker = {name: script for name, script in read_folder(STATIC / "js" / "engine").items() if name.endswith(".js")}
    engine: EngineFiles = {
        "worker": publish(worker) + "worker.js",
        "pyodide": publish(scripts),
        # Not .gz, which some hosts take as a sign to unpack it on the way.
        "archives": [publish_archive("python.bin", python["python.bin"]), publish_archive("lab.bin", lab)],
        "extras": {name: publish_archive(f"{name}.zip", extra)["address"] for name, extra in extras.items()},
        "editor": publish(editor) + ENTRY,
    }
    return engine, site


def with_course(engine: EngineFiles, files: Files, course: Files) -> tuple[EngineFiles, Files]:
    if not course:
        return engine, files
    content = _archive(_under(f"lab/{COURSE}/", course))
    archive: Archive = {"address": _folder_of({"course.bin": content}) + "course.bin", "size": len(content)}
    return engine | {"archives": [*engine["archives"], archive]}, files | {archive["address"]: content}


def _cached_python(pyodide: Files, wheels: Files, cache: Path, say: Callable[[str], None]) -> Files:
    packages = {name: content for name, content in wheels.items() if not _UNUSED_IN_PACKAGES.match(name)}
    recipe = {path.name: path.read_bytes() for path in (Path(__file__), _COMPILER)}
    folder = cache / f"python-{digest_of(pyodide | packages | recipe)}"
    if not folder.exists():
        say("Packing Python and NumPy")
        with tempfile.TemporaryDirectory(dir=cache) as draft:
            write_files(Path(draft, "python"), _python(pyodide, packages))
            with contextlib.suppress(OSError):  # another build may have been first
                Path(draft, "python").rename(folder)
    return read_folder(folder)


def _python(pyodide: Files, packages: Files) -> Files:
    """The large archive, and the extras."""
    with zipfile.ZipFile(io.BytesIO(pyodide["python_stdlib.zip"])) as archive:
        names = [name for name in archive.namelist() if not (name.endswith("/") or _UNUSED_IN_PYTHON.match(name))]
        library = _as_bytecode({name: archive.read(name) for name in names}, pyodide)
    runtime = {name: pyodide[name] for name in ("pyodide.asm.wasm", "pyodide-lock.json")}
    # The browser inflates the whole archive much faster than Python would inflate each file.
    runtime["python_stdlib.zip"] = _zip(library, zipfile.ZIP_STORED)
    packages, packed = _as_bytecode(packages, pyodide), {}
    for extra, folders in _EXTRAS.items():
        packed[f"{extra}.zip"] = _zip({name: packages.pop(name) for name in [*packages] if name.startswith(folders)})
    return packed | {"python.bin": _archive(_under("pyodide/", runtime) | _under("lab/", packages))}


def _lab(pyodide: Files, cache: Path, say: Callable[[str], None]) -> Files:
    with tempfile.TemporaryDirectory() as folder:
        compile_kernels(cache, Path(folder), lambda name: say(f"Compiling the engine to WebAssembly: {name}"))
        kernels = read_folder(Path(folder))
    say("Packing the lab")
    code = {name: content for name, content in read_folder(_PACKAGE).items() if not _UNUSED_IN_LAB.match(name)}
    code["static/palette.toml"] = (STATIC / "palette.toml").read_bytes()
    # The templates hold the lessons. The styles are for exported reports.
    for name, data in {"mazes": MAZES, "templates": TEMPLATES, "static/css": STATIC / "css"}.items():
        code |= _under(f"{name}/", read_folder(data))
    return _as_bytecode(_under("fabl/", code), pyodide) | _under(f"{KERNELS}/", kernels)


def _as_bytecode(files: Files, pyodide: Files) -> Files:
    """Compiling at each visit would double the time to start."""
    with tempfile.TemporaryDirectory() as folder:
        runtime, sources = Path(folder, "pyodide"), Path(folder, "files")
        write_files(runtime, pyodide)
        write_files(sources, files)
        outcome = subprocess.run(["node", _COMPILER, runtime, sources], capture_output=True, text=True)
        if outcome.returncode:
            cause = outcome.stderr.strip()[-600:]
            raise InputError(f"Node.js could not run Pyodide. It needs version 20 or later.\n{cause}")
        return read_folder(sources)


def _archive(files: Files) -> bytes:
    index = json.dumps([(name, len(content)) for name, content in files.items()]).encode()
    return gzip.compress(b"".join([len(index).to_bytes(4, "little"), index, *files.values()]), mtime=0)


def _zip(files: Files, compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, compression)
    return packed.getvalue()


def _under(folder: str, files: Files) -> Files:
    return {folder + name: content for name, content in files.items()}


def _folder_of(files: Files) -> str:
    return f"engine/{digest_of(files)}/"
