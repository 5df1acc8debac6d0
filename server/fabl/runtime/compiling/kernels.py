"""A kernel's way from its first call to its machine code."""

import contextlib
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar
from weakref import WeakSet

from fabl.runtime.compiling.caller import Caller, GaveUp

if TYPE_CHECKING:
    from fabl.runtime.compiling.native import Variant

Entry = Callable[..., Any]


class Order:
    """A variant that this process needs."""

    def __init__(self, variant: "Variant", load: Callable[[bytes], Entry]) -> None:
        self.variant, self.name, self._load = variant, variant.file_name(), load
        self.ready: Future[Entry] = Future()
        self.ready.set_running_or_notify_cancel()  # so that no caller who leaves can cancel it
        self.awaited = False

    def fill(self, code: bytes) -> None:
        self.ready.set_result(self._load(code))

    def fill_from_cache(self) -> bool:
        from fabl.runtime.compiling import cache

        # A damaged or outdated pickle may raise anything.
        with contextlib.suppress(Exception):
            self.fill(cache.read(self.name))
        return self.ready.done()

    def compile_here(self) -> bool:
        """Returns whether the cache took it."""
        from fabl.runtime.compiling import cache

        self.fill(code := self.variant.compile())
        return cache.write(self.name, code)


class Kernel:
    all: ClassVar[WeakSet["Kernel"]] = WeakSet()
    compile: ClassVar[Callable[[Order], object]] = Order.compile_here
    """Fills an order that the cache cannot, now or later."""
    ready_made: ClassVar[Callable[[Entry], Entry] | None] = None
    """Where there is no compiler, this gives the machine code for a kernel's function."""

    def __init__(self, function: Entry, nogil: bool, same_types: bool, as_python: bool) -> None:
        self.function, self.as_python = function, as_python
        self._nogil, self._same_types = nogil, same_types
        self._entry: Entry = self._call_unloaded
        self._dispatcher: Any = None
        self._orders: dict[tuple[Any, ...], Order] = {}
        self._guard = threading.Lock()
        self.loaded = False
        Kernel.all.add(self)

    def __call__(self, *arguments: object) -> Any:
        return self._entry(*arguments)

    def compiled(self) -> list[tuple["Variant", Any]]:
        """Each variant that it has been called with, and numba's result for that."""
        return [(order.variant, self._dispatcher.overloads[types]) for types, order in self._orders.items()]

    def _call_unloaded(self, *arguments: object) -> Any:
        if Kernel.ready_made:
            self._entry, self.loaded = Kernel.ready_made(self.function), True
            return self._entry(*arguments)
        order = self._order_for(arguments)
        if not order.ready.done():
            caller = Caller.present()
            if self.as_python:
                with contextlib.suppress(GaveUp):
                    return caller.run_uncompiled(self.function, arguments)
            order.awaited = True
            caller.wait(order.ready)
        return order.ready.result()(*arguments)

    def _order_for(self, arguments: tuple[object, ...]) -> Order:
        from fabl.runtime.compiling import native

        with self._guard:  # threads that make a first call together must not each compile
            if self._dispatcher is None:
                self._dispatcher = native.dispatcher(self.function, self._nogil)
                # numba asks this for a function to call, whenever it has none for the arguments' types.
                self._dispatcher._compile_for_args = lambda *_: self._call_unloaded
            signature = tuple(map(self._dispatcher.typeof_pyval, arguments))
            if signature not in self._orders:
                variant = native.Variant(self.function, self._nogil, signature)
                order = Order(variant, partial(native.load, self._dispatcher))
                order.ready.add_done_callback(self._switch_over)
                if not order.fill_from_cache():
                    Kernel.compile(order)
                self._orders[signature] = order
            return self._orders[signature]

    def _switch_over(self, ready: Future[Entry]) -> None:
        if not ready.exception():
            self._entry, self.loaded = ready.result() if self._same_types else self._dispatcher, True
