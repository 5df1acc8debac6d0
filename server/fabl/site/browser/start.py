"""Imports the lab in a browser."""

import gc
import importlib
import sys
from types import ModuleType


def import_host() -> type:
    # Start-up makes a million objects that all stay, and the collector would search them over and over.
    gc.disable()
    # FastAPI imports this but never uses it, and it needs a part of Python that Pyodide lacks.
    sys.modules["anyio.to_interpreter"] = ModuleType("anyio.to_interpreter")
    _import_fastapi()
    from fabl.site.browser.host import Host

    gc.freeze()
    gc.enable()
    return Host


def _import_fastapi() -> None:
    """Its models of OpenAPI are never used, and building them would take a fifth of the start."""
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True
    importlib.import_module("fastapi")
    del BaseModel.model_config["defer_build"]
