"""Finds the data folders: inside the package when installed, beside `server/` in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE if (_PACKAGE / "static").is_dir() else _PACKAGE.parent.parent

STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
MAZES = _ROOT / "mazes"
