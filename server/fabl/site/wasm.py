"""Turns numba's LLVM code into a library that Pyodide can load."""

import re
import subprocess
import sys
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import Any

from fabl.site.browser.kernels import ArrayForm, Description, Form

_TRIPLE = "wasm32-unknown-emscripten"
# What the oldest supported browsers have.
_FEATURES = "+bulk-memory,+nontrapping-fptoint,+sign-ext,-reference-types"
# Places in NumPy's PyArrayObject, in 32-bit words. Reading them here makes a call three times as fast as in Python.
_DATA, _SHAPE, _STRIDES = 2, 4, 5
# LLVM's form of `first if first > second else second`.
_MAXIMUM = re.compile(r"(%\S+) = fcmp ogt double (%\S+), (%\S+)\n +(%\S+) = select i1 \1, double \2, double \3\n")


def object_code(compiled: Any, description: Description) -> bytes:
    """`compiled` is numba's result for one kernel."""
    import llvmlite.binding as llvm

    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = llvm.Target.from_triple(_TRIPLE)
    # The optimiser is not told of vectors, because the loops that it makes of them are slower.
    machine, with_vectors = (
        target.create_target_machine(features=features, opt=3, codemodel="default", reloc="pic")
        for features in (_FEATURES, f"{_FEATURES},+simd128")
    )
    native = compiled.library._get_module_for_linking()
    entry = _entry(native.get_function(compiled.fndesc.llvm_func_name), description)
    module = llvm.parse_assembly(str(native).replace("@numba_ldexp(", "@ldexp(") + entry)
    module.triple, module.data_layout = _TRIPLE, str(machine.target_data)
    # So that all but the kernel is dropped, above all its wrapper for CPython.
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != description["symbol"]:
            value.linkage = "internal"
    builder = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    builder.getModulePassManager().run(module, builder)
    code: bytes = with_vectors.emit_object(llvm.parse_assembly(_with_quick_maxima(str(module))))
    return code


def link(objects: list[Path], library: Path, symbols: list[str]) -> None:
    options = ["-shared", "--experimental-pic", "--unresolved-symbols=import-dynamic", "--strip-all"]
    exports = [f"--export={symbol}" for symbol in symbols]
    names = sorted(path.name for path in objects)
    command = [sys.executable, "-m", "ziglang", "wasm-ld", *options, *exports, "-o", str(library), *names]
    subprocess.run(command, check=True, cwd=objects[0].parent)


def _with_quick_maxima(code: str) -> str:
    """WebAssembly has this maximum only for vectors. Without it, Q-learning is a third slower."""

    def as_vectors(found: re.Match[str]) -> str:
        (test, first, second, larger), name, vector = found.groups(), f"%maximum{found.start()}", "<2 x double>"
        return f"""{test} = fcmp ogt double {first}, {second}
            {name}.first = insertelement {vector} poison, double {first}, i64 0
            {name}.second = insertelement {vector} poison, double {second}, i64 0
            {name} = call {vector} @llvm.wasm.pmax.v2f64({vector} {name}.second, {vector} {name}.first)
            {larger} = extractelement {vector} {name}, i64 0
            """

    return _MAXIMUM.sub(as_vectors, code) + "declare <2 x double> @llvm.wasm.pmax.v2f64(<2 x double>, <2 x double>)"


def _entry(function: Any, description: Description) -> str:
    """LLVM code that reads the function's arguments from their slots, and calls it."""
    from llvmlite import ir

    pointer, whole = ir.PointerType(), ir.IntType(64)
    types = {"pointer": pointer, "?": ir.IntType(8), "q": whole, "Q": whole, "d": ir.DoubleType()}
    entry = ir.Function(ir.Module(), ir.FunctionType(ir.IntType(32), [pointer]), description["symbol"])
    code, values = ir.IRBuilder(entry.append_basic_block()), []
    for place, form in enumerate(_leaves(["pointer", "pointer", *description["arguments"]])):
        slot = code.gep(entry.args[0], [whole(place)], source_etype=whole)
        if isinstance(form, str):
            values.append(code.load(slot, typ=types[form]))
        else:
            values += _array(code, code.load(slot, typ=pointer), form)
    assert [str(value.type) for value in values] == [str(argument.type) for argument in function.arguments]
    kernel = ir.Function(entry.module, ir.FunctionType(ir.IntType(32), [value.type for value in values]), function.name)
    code.ret(code.call(kernel, values))
    return str(entry)


def _array(code: Any, array: Any, form: ArrayForm) -> list[Any]:
    """As numba passes one: no owner, no parent, the size, the size of an item, the data, the shape and the strides."""
    from llvmlite import ir

    pointer, word, whole = ir.PointerType(), ir.IntType(32), ir.IntType(64)

    def read(start: Any, place: int, kind: Any) -> Any:
        return code.load(code.gep(start, [word(place)], source_etype=word), typ=kind)

    shape, strides = (
        [code.sext(read(read(array, field, pointer), axis, word), whole) for axis in range(form["ndim"])]
        for field in (_SHAPE, _STRIDES)
    )
    size = reduce(code.mul, shape, whole(1))
    return [pointer(None), pointer(None), size, whole(form["itemsize"]), read(array, _DATA, pointer), *shape, *strides]


def _leaves(forms: list[Form]) -> Iterator[str | ArrayForm]:
    for form in forms:
        yield from _leaves(form) if isinstance(form, list) else [form]
