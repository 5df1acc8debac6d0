"""Scripts and styles: compressed once, and kept by the browser for as long as their content is the same."""

from functools import partial
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from fabl.web.guard import ENGINE_POLICY
from fabl.web.served import assets
from fabl.web.served.built_engine import engine_folder

_FOR_EVER = "max-age=31536000, immutable"

router = APIRouter()


@router.get("/static/{name:path}")
async def static(request: Request, name: str) -> Response:
    return await _respond(request, assets.find(f"static/{name}"))


@router.get(f"/{assets.PLOTLY}")
async def plotly(request: Request) -> Response:
    return await _respond(request, await request.app.state.scheduler.waiting.run(partial(assets.find, assets.PLOTLY)))


@router.get("/engine/{name:path}")
async def engine(request: Request, name: str) -> Response:
    found = assets.find_in_engine(engine_folder(request.app.state.config.site_cache), f"engine/{name}")
    # The gzip middleware leaves this type alone.
    response = (
        FileResponse(found, media_type="application/gzip")
        if isinstance(found, Path)
        else await _respond(request, found)
    )
    if found:
        response.headers.update({"Cache-Control": _FOR_EVER, "Content-Security-Policy": ENGINE_POLICY})
    return response


async def _respond(request: Request, asset: assets.Asset | None) -> Response:
    if asset is None:
        return Response(status_code=404)
    headers = {"ETag": f'W/"{asset.digest}"', "Vary": "Accept-Encoding"}
    if request.query_params.get("v") == asset.digest:
        headers["Cache-Control"] = _FOR_EVER
    if asset.digest in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(asset.content, headers=headers, media_type=asset.media_type)
    content = asset.gzipped or await request.app.state.scheduler.waiting.run(asset.compress)
    return Response(content, headers={**headers, "Content-Encoding": "gzip"}, media_type=asset.media_type)
