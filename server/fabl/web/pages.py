"""Renders a page. Every link in one is relative, so the lab also works under a sub-path."""

from fastapi import Request
from fastapi.responses import HTMLResponse
from fastapi.templating import Jinja2Templates

from fabl.data import TEMPLATES

_templates = Jinja2Templates(TEMPLATES)
_templates.env.policies["json.dumps_kwargs"] = {"sort_keys": False}
_PAGES = (("Race", "./"), ("Experiments", "experiments"), ("Othello", "othello"), ("Lessons", "lessons"))


def page(request: Request, template: str, **data: object) -> HTMLResponse:
    """The page's script reads `data` with `pageData()`."""
    data["join_url"] = request.app.state.config.join_url
    return _templates.TemplateResponse(request, template, {"data": data, "pages": _PAGES})
