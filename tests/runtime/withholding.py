"""Holds kernels back from this process, as a slow compiler would."""

import importlib
import pkgutil
import time

import fabl
from fabl.learning.catalogue import LEARNERS
from fabl.runtime.compiling import Kernel
from fabl.runtime.compiling.kernels import Order
from learning.worlds import agent_in


def all_kernels():
    for module in pkgutil.walk_packages(fabl.__path__, "fabl."):
        if module.name != "fabl.__main__":
            importlib.import_module(module.name)
    kernels = [kernel for kernel in Kernel.all if "fabl." in kernel.function.__module__]
    # A loop is made for each learner, and other tests leave those of their own learners behind.
    loops = {agent_in("S.G", name)._loop(shares_walk) for name in LEARNERS for shares_walk in (False, True)}
    return [*loops, *(kernel for kernel in kernels if not kernel.function.__closure__)]


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never came about."
        time.sleep(0.01)
    return result


class Withheld:
    _kernels = None

    def __init__(self, monkeypatch):
        self.orders, self._patch, self._from_cache = [], monkeypatch, Order.fill_from_cache
        Withheld._kernels = Withheld._kernels or all_kernels()

    def begin(self):
        for kernel in self._kernels:
            fresh = {"_entry": kernel._call_unloaded, "_orders": {}, "_dispatcher": None, "loaded": False}
            for name, value in fresh.items():
                self._patch.setattr(kernel, name, value)
        self._patch.setattr(Order, "fill_from_cache", lambda _: False)
        self._patch.setattr(Kernel, "compile", self.orders.append)

    def release(self):
        self._patch.setattr(Order, "fill_from_cache", self._from_cache)
        self._patch.setattr(Kernel, "compile", Order.compile_here)
        while self.orders:
            if not (order := self.orders.pop()).fill_from_cache():
                order.compile_here()

    def abandon(self):
        for order in self.orders:
            order.ready.set_exception(RuntimeError("The test is over."))
