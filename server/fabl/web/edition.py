"""Names this copy of the lab, so that a tab left open over an upgrade can tell. See shared/transport/edition.js."""

import hashlib
import os
from pathlib import Path

from fabl.data import STATIC, TEMPLATES


def _edition() -> str:
    digest = hashlib.sha256()
    for folder, pattern in ((Path(__file__).parents[1], "*.py"), (STATIC, "*.js"), (TEMPLATES, "*.html")):
        # An editor's lock file may be a link to nowhere.
        for path in filter(Path.is_file, sorted(folder.rglob(pattern))):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


# A static site's engine has no pages or source to read, so it is told the edition that it was built from.
EDITION = os.environ.get("FABL_EDITION") or _edition()
