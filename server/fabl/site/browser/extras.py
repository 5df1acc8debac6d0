"""Large packages that few visitors need are fetched when they are first imported."""

import importlib
import io
import zipfile
from collections.abc import Callable

from fabl.errors import InputError

Fetch = Callable[[str], bytes | None]


class Extras:
    """It stands first in `sys.meta_path`. It only puts the files in place, and Python's own finder then finds them."""

    def __init__(self, folder: str, addresses: dict[str, str], fetch: Fetch) -> None:
        self._folder, self._addresses, self._fetch = folder, addresses, fetch

    def find_spec(self, name: str, *_: object) -> None:
        if name not in self._addresses:
            return
        if not (archive := self._fetch(self._addresses[name])):
            raise InputError(
                "This needs a part of the lab that cannot be loaded now. Check the connection, and reload."
            )
        zipfile.ZipFile(io.BytesIO(archive)).extractall(self._folder)
        importlib.invalidate_caches()
        del self._addresses[name]
