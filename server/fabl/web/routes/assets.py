"""Scripts and styles. A page loads eighty small files, and StaticFiles spends milliseconds on threads for each."""

import zlib

from fastapi import APIRouter, Request, Response

from fabl.data import STATIC

# Not from the system, as Windows may call a script plain text, which browsers then refuse to run.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_FILES = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in _TYPES}

router = APIRouter()


@router.get("/static/{name:path}")
async def asset(request: Request) -> Response:
    path = _FILES.get(request.path_params["name"])
    if path is None:
        return Response(status_code=404)
    content = path.read_bytes()
    headers = {"ETag": f'"{zlib.crc32(content):x}-{len(content)}"'}
    if headers["ETag"] in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    return Response(content, headers=headers, media_type=_TYPES[path.suffix])
