"""Plotly's script, straight from its Python package."""

from fastapi import APIRouter, Request
from fastapi.responses import Response
from fastapi.staticfiles import StaticFiles

from fabl.lab.figures import plotly_script

router = APIRouter()


@router.get("/vendor/plotly.min.js")
async def plotly(request: Request) -> Response:
    # Unlike a bare FileResponse, this answers 304, which spares a browser 5 MB at each visit.
    script = plotly_script()
    return StaticFiles().file_response(script, script.stat(), request.scope)
