"""Compiles every kernel to WebAssembly, from the LLVM code that numba makes. `browser/kernels.py` calls them.

This is possible because kernels allocate nothing. It runs as a program, since numba reads its options only once.
"""

import functools
import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fabl.errors import InputError
from fabl.runtime import compiling
from fabl.runtime.compiling.source import fingerprint
from fabl.site.browser.kernels import INDEX, LIBRARY, ArrayForm, Description, Form, name_of
from fabl.site.wasm import link, object_code

# Code that was first optimised for this computer would be slower in a browser, and take longer to make.
_NUMBA_OPTIONS = {"NUMBA_OPT": "0", "NUMBA_CPU_NAME": "generic", "NUMBA_LOOP_VECTORIZE": "0"}
_LETTERS = {"bool": "?", "int64": "q", "uint64": "Q", "float64": "d"}


def compile_kernels(cache: Path, folder: Path, on_kernel: Callable[[str], None]) -> None:
    """Writes the library and its index into `folder`. Only a kernel that has changed is compiled again."""
    # Ctrl-C reaches this program too, and must end it without a traceback.
    program = "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL); "
    program += f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import _main; _main()"
    options = _NUMBA_OPTIONS | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-P", "-c", program, str(cache / f"kernels-{_compiler_version()}"), str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | options) as process:
        for line in process.stdout or ():
            on_kernel(line.strip())
    if process.returncode:
        raise InputError("The engine could not be compiled to WebAssembly. The cause is above.")


def _compiler_version() -> str:
    """Changes with the code that compiles. A cached file's own name tells its kernel's source, and numba's version."""
    here = Path(__file__)
    sources = [here, here.with_name("wasm.py"), *sorted(Path(compiling.__file__).parent.glob("*.py"))]
    return fingerprint(version("llvmlite"), *(path.read_bytes() for path in sources))


def _main() -> None:
    cache, folder = map(Path, sys.argv[1:])
    descriptions: dict[str, Description] = {}
    objects = []
    for variant, compiled in _rehearsed(cache / "numba"):
        name = name_of(variant.function)
        assert name not in descriptions, f"{name} is called with two sets of types"
        symbol, result = re.sub(r"\W", "_", name), compiled.signature.return_type
        descriptions[name] = {
            "symbol": symbol,
            "arguments": [_form(kind) for kind in variant.signature],
            "result": None if str(result) == "none" else _form(result),
        }
        objects.append(_cached_object(cache / "objects", variant, compiled, descriptions[name]))
    link(objects, folder / LIBRARY, sorted(description["symbol"] for description in descriptions.values()))
    (folder / INDEX).write_text(json.dumps(descriptions, sort_keys=True), "utf-8")


def _rehearsed(folder: Path) -> Iterator[tuple[Any, Any]]:
    """Each variant that the lab can call, with numba's result for it."""
    from fabl.lab.warm_up import compile_everything
    from fabl.runtime.compiling import cache
    from fabl.runtime.compiling.kernels import Kernel, Order

    def compile_aloud(order: Order) -> None:
        print(order.variant.function.__name__, flush=True)
        order.compile_here()

    # numba would choose a new folder for each copy of the lab, so each would compile everything again.
    cache.folder = functools.cache(lambda: folder)
    Kernel.compile = compile_aloud
    compile_everything()
    for kernel in Kernel.all:
        yield from kernel.compiled()


def _form(kind: Any) -> Form:
    from numba import types
    from numba.np.numpy_support import as_dtype

    if isinstance(kind, types.Array):
        dtype = as_dtype(kind.dtype)
        return ArrayForm(kind=dtype.kind, itemsize=dtype.itemsize, ndim=kind.ndim)
    return [_form(member) for member in kind] if isinstance(kind, types.BaseTuple) else _LETTERS[str(kind)]


def _cached_object(folder: Path, variant: Any, compiled: Any, description: Description) -> Path:
    path = folder / f"{variant.file_name()}.o"
    if not path.exists():
        print(variant.function.__name__, flush=True)
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(object_code(compiled, description))
        draft.replace(path)
    return path
