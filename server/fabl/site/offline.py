"""Makes the service worker, which stores a site in a visitor's browser. Its source is in static/js/offline."""

import hashlib
import json

from fabl.data import STATIC
from fabl.site.packages import Files

# static/js/shared/transport/offline.js knows this name. So do browsers that have stored a site: never change it.
SERVICE_WORKER = "service-worker.js"
_PLACE = "const HASHES = {};"


def service_worker(site: Files) -> Files:
    """It lists small files first, so that a page's own engine has begun to fetch the large ones by their turn."""
    wanted = [name for name in site if not (name.startswith(".") or name.endswith(".alias.js"))]
    # Plotly and the extras come last, since a lesson needs only the engine.
    wanted.sort(key=lambda name: (name.endswith((".zip", ".min.js")), len(site[name]), name))
    hashes = {name: hashlib.sha256(site[name]).hexdigest() for name in wanted}
    source = (STATIC / "js" / "offline" / SERVICE_WORKER).read_text("utf-8")
    return {SERVICE_WORKER: source.replace(_PLACE, f"const HASHES = {json.dumps(hashes, indent=2)};").encode()}
