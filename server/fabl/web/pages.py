"""Renders a page. Every link in one is relative, so the lab also works under a sub-path."""

import base64
import hashlib
import json
import re
from functools import cache
from typing import TYPE_CHECKING, TypedDict

from fastapi import Request
from fastapi.responses import HTMLResponse
from pydantic_core import to_jsonable_python

from fabl import palette
from fabl.data import TEMPLATES
from fabl.web.config import EngineFiles
from fabl.web.edition import EDITION
from fabl.web.guard import POLICY
from fabl.web.served import assets
from fabl.web.served.built_engine import built_engine

if TYPE_CHECKING:
    from jinja2 import Environment

PAGES = {"Race": "", "Experiments": "experiments", "Othello": "othello", "Lessons": "lessons"}
_SCRIPT = re.compile(r'<script type="module" src="static/(js/pages/[\w-]+)\.js">')
_ADDRESS = re.compile(r'(?:(?<= href=")|(?<= src="))static/[^"?]+(?=")')


class PageData(TypedDict):
    """What every page is given, beside its own data."""

    join_url: str | None
    edition: str
    engine: EngineFiles | None
    """A static site's, which answers in place of a server."""
    rule_engine: EngineFiles | None
    """What can run a student's rule in the browser, if anything can."""
    addresses: dict[str, str]
    """Of the pages, by their titles."""
    plotly: str
    """The address of its script."""
    dashes: list[list[float]]


def page(request: Request, template: str, **data: object) -> HTMLResponse:
    """The page's script reads `data`, which may hold models, with `pageData()`."""
    config = request.app.state.config
    ending = ".html" if config.engine else ""
    common: PageData = {
        "join_url": config.join_url,
        "edition": EDITION,
        "engine": config.engine,
        "rule_engine": config.engine or built_engine(config.site_cache),
        "addresses": {title: name + ending if name else "./" for title, name in PAGES.items()},
        "plotly": assets.versioned(assets.PLOTLY),
        "dashes": palette.dashes(),
    }
    html = _templates().get_template(template).render(data={**data, **common})
    script = _SCRIPT.search(html)
    assert script, f"{template} loads no script from static/js/pages"
    bundle = assets.versioned(f"static/{script[1]}.bundle.js")
    imports = _import_map(f"{script[1]}.js", bundle)
    html = html.replace(script[0], f'<script type="importmap">{imports}</script><script type="module" src="{bundle}">')
    html = _ADDRESS.sub(lambda found: assets.versioned(found[0]), html)
    headers = {
        "Content-Security-Policy": f"{POLICY}; script-src 'self' 'sha256-{_digest(imports)}'",
        "ETag": f'W/"{_digest(html)}"',
    }
    unchanged = headers["ETag"] in request.headers.get("if-none-match", "")
    return HTMLResponse(None, 304, headers) if unchanged else HTMLResponse(html, headers=headers)


@cache
def _templates() -> "Environment":
    """Loaded on first use, because a browser's engine renders no page."""
    from jinja2 import Environment, FileSystemLoader

    templates = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)
    templates.policies["json.dumps_kwargs"] = {"sort_keys": False, "default": to_jsonable_python}
    return templates


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _import_map(entry: str, bundle: str) -> str:
    """Whoever imports one of the page's modules gets the one that runs in the bundle, and not a second copy."""
    stems = sorted(f"./static/{module.name.removesuffix('.js')}" for module in assets.bundle_of(entry).modules)
    return json.dumps({"imports": {"page": f"./{bundle}"} | {f"{stem}.js": f"{stem}.alias.js" for stem in stems}})
