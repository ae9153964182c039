"""Routes for whoever runs the server."""

from datetime import UTC, datetime

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.concurrency import run_in_threadpool

from threadkeep.engine import access, enrichment, status
from threadkeep.errors import Unavailable
from threadkeep.model.status import Status
from threadkeep.server.dialects import Acting

router = APIRouter(tags=["operations"])


@router.get("/health", responses={503: {"description": "The database can't be read"}})
def health(request: Request, response: Response) -> dict[str, str]:
    """Answers 200 while the database can be read."""
    state, message = "healthy", "System running normally"
    try:
        access.needs_key(request.app.state.engine)
    except Unavailable as error:  # anyone may ask, so only the log says where the database is
        request.state.cause = str(error)
        response.status_code, state, message = 503, "unhealthy", "The database can't be read"
    return {"status": state, "timestamp": datetime.now(UTC).isoformat(), "message": message}


@router.get("/metrics", response_class=PlainTextResponse)
async def metrics(engine: Acting, request: Request) -> Response:
    """Latency, the queue and the cache, for Prometheus. It names no tenant, project, group or end user."""
    queue = await run_in_threadpool(status.whole_queue, engine)
    llm = await run_in_threadpool(enrichment.used_today_by_all, engine)
    text = request.state.metrics.exposition(queue, engine.indexes.nbytes, llm)
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/v1/status")
async def get_status(engine: Acting, request: Request) -> Status:
    """What the project holds, and how its extraction is doing. `POST /v1/flush` tries failed jobs again."""
    found = await run_in_threadpool(status.status, engine)
    found.latency = request.state.metrics.latency(engine.caller)
    return found
