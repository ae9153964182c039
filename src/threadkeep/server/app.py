"""The application: every dialect behind one gate."""

from importlib.metadata import metadata

from fastapi import FastAPI, Request, Response, Security
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.routing import Route

from threadkeep.engine.core import Engine
from threadkeep.errors import TooManyRequests
from threadkeep.server import console, evermemos, memorysync, native, operations
from threadkeep.server.bodies import FewValues
from threadkeep.server.dialects import failure_of
from threadkeep.server.gate import Gate
from threadkeep.server.mcp import McpRoute
from threadkeep.server.tracing import Tracing

MAX_BODY_BYTES = 16 << 20  # imports have limits of their own
DIALECTS = (evermemos.DIALECT, memorysync.DIALECT, native.DIALECT)


def create_app(engine: Engine) -> FastAPI:
    package = metadata("threadkeep")
    app = FastAPI(
        title="Threadkeep",
        summary=package["Summary"],
        version=package["Version"],
        middleware=[Middleware(Tracing, _answer), Middleware(Gate, engine), Middleware(FewValues)],
        exception_handlers=dict.fromkeys([HTTPException, RequestValidationError], _answer),
        max_body_size=MAX_BODY_BYTES,
        redirect_slashes=False,  # the vendors' clients don't follow redirects
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.engine = engine
    app.include_router(operations.router)
    app.router.routes.append(Route("/mcp", McpRoute(), methods=["POST"]))
    described_key = Security(HTTPBearer(auto_error=False))  # the gate is what checks it
    for dialect in reversed(DIALECTS):  # most requests are native, and routes are tried in order
        app.include_router(dialect.router, dependencies=[described_key])
    app.include_router(console.router)
    return app


async def _answer(request: Request, error: Exception) -> Response:
    dialect = next((each for each in DIALECTS if request.scope["path"].startswith(each.prefixes)), native.DIALECT)
    response = dialect.answer(request, failure_of(error))
    if isinstance(error, HTTPException):
        response.headers.update(error.headers or {})
    if isinstance(error, TooManyRequests):
        response.headers["Retry-After"] = str(error.retry_after)
    if response.status_code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    return response
