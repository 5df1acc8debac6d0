"""How every command writes: it asks before the work, replaces nothing unless told to, and leaves no half file."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from fabl.errors import InputError

Force = Annotated[bool, typer.Option("--force", help="Replace files that exist.")]


def require_writable(path: Path, force: bool) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"{path} cannot be written: it is not a file.")
    if path.exists() and not force:
        raise InputError(f"{path} exists already. Choose another name, or add --force to replace it.")
    try:
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def write_file(path: Path, data: bytes, force: bool) -> None:
    # Another command may have written it while this one worked.
    require_writable(path, force)
    with tempfile.TemporaryDirectory(dir=path.resolve().parent) as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(data)
        draft.replace(path.resolve())
