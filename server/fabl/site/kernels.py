"""Compiles every kernel to WebAssembly, from the LLVM code that numba makes. `browser/kernels.py` calls them.

This is possible because kernels allocate nothing. It runs as a program, since numba reads its options only once.
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from fabl.errors import InputError
from fabl.site.browser.kernels import INDEX, LIBRARY, ArrayForm, Description, Form, name_of

_TRIPLE = "wasm32-unknown-emscripten"
# Code that was first optimised for this computer would be slower in a browser, and take longer to make.
_NUMBA_OPTIONS = {"NUMBA_OPT": "0", "NUMBA_CPU_NAME": "generic", "NUMBA_LOOP_VECTORIZE": "0"}
# What the oldest supported browsers have.
_FEATURES = "+bulk-memory,+nontrapping-fptoint,+sign-ext,-reference-types"
_LETTERS = {"bool": "?", "int64": "q", "uint64": "Q", "float64": "d"}


def compile_kernels(cache: Path, folder: Path, on_kernel: Callable[[str], None]) -> None:
    """Writes the library and its index into `folder`. Only a kernel that has changed is compiled again."""
    # Ctrl-C reaches this program too, and must end it without a traceback.
    program = "import signal; signal.signal(signal.SIGINT, signal.SIG_DFL); "
    program += f"import sys; sys.path[:] = {sys.path!r}; from {__name__} import _main; _main()"
    options = _NUMBA_OPTIONS | {"NUMBA_CACHE_DIR": str(cache / "numba"), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-P", "-c", program, str(cache), str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | options) as process:
        for line in process.stdout or ():
            on_kernel(line.strip())
    if process.returncode:
        raise InputError("The engine could not be compiled to WebAssembly. The cause is above.")


def _main() -> None:
    cache, folder = map(Path, sys.argv[1:])
    descriptions: dict[str, Description] = {}
    objects = []
    for variant, compiled in _rehearsed():
        name = name_of(variant.function)
        assert name not in descriptions, f"{name} is called with two sets of types"
        symbol, result = re.sub(r"\W", "_", name), compiled.signature.return_type
        descriptions[name] = {
            "symbol": symbol,
            "arguments": [_form(kind) for kind in variant.signature],
            "result": None if str(result) == "none" else _form(result),
        }
        objects.append(_cached_object(cache / "objects", variant, compiled, symbol))
    _link(objects, folder / LIBRARY, [description["symbol"] for description in descriptions.values()])
    (folder / INDEX).write_text(json.dumps(descriptions, sort_keys=True), "utf-8")


def _rehearsed() -> Iterator[tuple[Any, Any]]:
    """Each variant that the lab can call, with numba's result for it."""
    from fabl.lab.warm_up import compile_everything
    from fabl.runtime.compiling.kernels import Kernel, Order

    def compile_aloud(order: Order) -> None:
        print(order.variant.function.__name__, flush=True)
        order.compile_here()

    Kernel.compile = compile_aloud
    compile_everything()
    for kernel in Kernel.all:
        yield from kernel.compiled()


def _form(kind: Any) -> Form:
    from numba import types
    from numba.np.numpy_support import as_dtype

    if isinstance(kind, types.Array):
        return ArrayForm(dtype=as_dtype(kind.dtype).str, ndim=kind.ndim)
    return [_form(member) for member in kind] if isinstance(kind, types.BaseTuple) else _LETTERS[str(kind)]


def _cached_object(folder: Path, variant: Any, compiled: Any, symbol: str) -> Path:
    from fabl.runtime.compiling.source import fingerprint

    path = folder / f"{variant.file_name()}-{fingerprint(_object_code)}.o"
    if not path.exists():
        print(variant.function.__name__, flush=True)
        folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(f".{os.getpid()}")
        draft.write_bytes(_object_code(compiled, symbol))
        draft.replace(path)
    return path


def _object_code(compiled: Any, symbol: str) -> bytes:
    import llvmlite.binding as llvm

    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(_TRIPLE)
    machine = target.create_target_machine(features=_FEATURES, opt=3, codemodel="default", reloc="pic")
    native = compiled.library._get_module_for_linking()
    function = native.get_function(compiled.fndesc.llvm_func_name)
    module = llvm.parse_assembly(str(native).replace("@numba_ldexp(", "@ldexp(") + _entry(function, symbol))
    module.triple, module.data_layout = _TRIPLE, str(machine.target_data)
    # So that all but the kernel is dropped, above all its wrapper for CPython.
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != symbol:
            value.linkage = "internal"
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    code: bytes = machine.emit_object(module)
    return code


def _entry(function: Any, symbol: str) -> str:
    """LLVM code that reads the function's arguments from slots, and calls it."""
    kinds = [str(argument.type) for argument in function.arguments]
    lines = [f"define i32 @{symbol}(ptr %slots) {{"]
    for at, kind in enumerate(kinds):
        lines += [f"%slot{at} = getelementptr i64, ptr %slots, i32 {at}", f"%value{at} = load {kind}, ptr %slot{at}"]
    arguments = ", ".join(f"{kind} %value{at}" for at, kind in enumerate(kinds))
    return "\n".join([*lines, f'%status = call i32 @"{function.name}"({arguments})', "ret i32 %status", "}"])


def _link(objects: list[Path], library: Path, symbols: list[str]) -> None:
    options = ["-shared", "--experimental-pic", "--unresolved-symbols=import-dynamic", "--strip-all"]
    exports = [f"--export={symbol}" for symbol in symbols]
    names = sorted(path.name for path in objects)
    command = [sys.executable, "-m", "ziglang", "wasm-ld", *options, *exports, "-o", str(library), *names]
    subprocess.run(command, check=True, cwd=objects[0].parent)
