"""Scripts, styles and pictures. A request picks one from a fixed table, and never names a path."""

from functools import cache
from http import HTTPStatus
from pathlib import Path
from zlib import crc32

from fastapi import APIRouter, HTTPException, Request, Response

router = APIRouter()

_FOLDER = Path(__file__).with_name("static")
# Not the system's table, which on Windows can make scripts plain text.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@cache
def _assets() -> dict[str, tuple[bytes, str]]:
    return {
        path.relative_to(_FOLDER).as_posix(): (path.read_bytes(), _MEDIA_TYPES[path.suffix])
        for path in _FOLDER.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }


@router.get("/static/{name:path}")
async def asset(name: str, request: Request) -> Response:
    if name not in _assets():
        raise HTTPException(HTTPStatus.NOT_FOUND)
    content, media_type = _assets()[name]
    headers = {"ETag": f'"{crc32(content):x}"'}
    if request.headers.get("if-none-match") == headers["ETag"]:
        return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
    return Response(content, media_type=media_type, headers=headers)
