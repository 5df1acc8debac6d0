"""Names this copy of the lab, so that a tab left open over an upgrade can tell. See shared/transport/edition.js."""

import hashlib
from pathlib import Path

from fabl.data import STATIC, TEMPLATES


def _edition() -> str:
    digest = hashlib.sha256()
    for folder, pattern in ((Path(__file__).parents[1], "*.py"), (STATIC, "*.js"), (TEMPLATES, "*.html")):
        # An editor's lock file may be a link to nowhere.
        for path in filter(Path.is_file, sorted(folder.rglob(pattern))):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


EDITION = _edition()
