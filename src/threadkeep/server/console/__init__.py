"""The console's files. They hold no memory, and the page reads and writes through the native API like any client."""

from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse

from threadkeep.engine import access
from threadkeep.errors import NotFound
from threadkeep.formats.samples import SAMPLES

STATIC = Path(__file__).parent / "static"
# Named here, since Windows takes types from its registry, and a browser refuses a module of the wrong one.
MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}
FILES = {path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*") if path.suffix in MEDIA_TYPES} | {
    f"samples/{name}": SAMPLES / name for name in ("group_chat_en.json", "assistant_chat_en.json", "group_chat_zh.json")
}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
HEADERS = {"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff", "Cache-Control": "no-cache"}

router = APIRouter(include_in_schema=False)


@router.get("/")
async def page() -> FileResponse:
    return await file("index.html")


@router.get("/console/access")
def get_access(request: Request) -> dict[str, bool]:
    """Lets the page ask for a key before it is refused."""
    return {"needs_key": access.needs_key(request.app.state.engine)}


@router.get("/console/{name:path}")
async def file(name: str) -> FileResponse:
    if not (path := FILES.get(name)):
        raise NotFound("The console has no such file.")
    return FileResponse(path, headers=HEADERS, media_type=MEDIA_TYPES[path.suffix])
