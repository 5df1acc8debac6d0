"""The files that pages load, by their addresses. Each is read again when it changes, so an edit needs only a reload.

static/NAME                       a file of the static folder; theme.css gains the palette's colours
static/js/pages/PAGE.bundle.js    that page's script with all that it imports; add .map for its source map
static/NAME.alias.js              the exports of NAME.js as the page runs it, for the console and for tests
vendor/plotly.min.js              from Plotly's Python package
engine/HASH/NAME                  a file of the browser's engine, once that has been built
"""

import gzip
import hashlib
import os
import re
import threading
from functools import cache, lru_cache
from pathlib import Path, PurePosixPath

from fabl import palette
from fabl.data import STATIC
from fabl.experiments.charts.figures import plotly_script
from fabl.web.served.bundle import Bundle, Module

PLOTLY = "vendor/plotly.min.js"
# Not from the system, as Windows may call a script plain text, which browsers then refuse to run.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".map": "application/json"}
_STATIC = re.compile(r"static/([\w-]+(?:/[\w-]+)*)(\.js|\.css|\.svg|\.alias\.js|\.bundle\.js(?:\.map)?)", re.ASCII)
_ENGINE = re.compile(r"engine/[0-9a-f]{12}/\w[\w.-]{0,80}\.(?:js|bin|zip)", re.ASCII)
_plotly_script = cache(plotly_script)


class Asset:
    def __init__(self, content: bytes, suffix: str) -> None:
        self.content, self.media_type = content, _TYPES[suffix]
        self.digest = hashlib.sha256(content).hexdigest()[:12]
        self.gzipped: bytes | None = None
        self._compressing = threading.Lock()

    def compress(self) -> bytes:
        """Once, however many ask at the same time."""
        with self._compressing:
            self.gzipped = self.gzipped or gzip.compress(self.content, mtime=0)
        return self.gzipped


def find(address: str) -> Asset | None:
    if address == PLOTLY:
        return _file(_plotly_script())
    if not (found := _STATIC.fullmatch(address)):
        return None
    stem, ending = found.groups()
    name = stem + (".js" if ".js" in ending else ending)
    if not os.path.isfile(STATIC / name):  # noqa: PTH113, as Path.is_file raises for a name that is too long
        return None
    if ending == ".alias.js":
        return Asset(_module(name).alias().encode(), ".js")
    if ending.startswith(".bundle"):
        return _bundled(bundle_of(name), ending.endswith(".map")) if stem.startswith("js/pages/") else None
    file = _file(STATIC / name)
    return _theme(file, palette.css_variables()) if name.endswith("/theme.css") else file


def find_in_engine(folder: Path | None, address: str) -> Asset | Path | None:
    """An archive is large and already compressed, so it stays on the disk."""
    if not (folder and _ENGINE.fullmatch(address) and (path := folder / address).is_file()):
        return None
    return _file(path) if path.suffix == ".js" else path


def versioned(address: str) -> str:
    """An address that changes with the content, so a browser may keep what it gets there for ever."""
    asset = find(address)
    return f"{address}?v={asset.digest}" if asset else address


def bundle_of(entry: str) -> Bundle:
    return Bundle.of(entry, _module)


def _file(path: Path) -> Asset:
    status = path.stat()
    return _read(path, status.st_mtime_ns, status.st_size)


def _module(name: str) -> Module:
    return _parse(name, _file(STATIC / name))


@lru_cache(1024)
def _read(path: Path, *_stamp: int) -> Asset:
    return Asset(path.read_bytes(), path.suffix)


@lru_cache(1)
def _theme(file: Asset, variables: str) -> Asset:
    return Asset(file.content + variables.encode(), ".css")


@lru_cache(1024)
def _parse(name: str, file: Asset) -> Module:
    return Module(name, file.content.decode())


@lru_cache(16)
def _bundled(bundle: Bundle, as_map: bool) -> Asset:
    if as_map:
        return Asset(bundle.source_map("../../").encode(), ".map")
    page = PurePosixPath(bundle.modules[-1].name).stem
    return Asset(f"{bundle.script()}//# sourceMappingURL={page}.bundle.js.map\n".encode(), ".js")
