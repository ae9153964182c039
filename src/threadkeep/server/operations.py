"""Routes for whoever runs the server."""

from datetime import UTC, datetime

from fastapi import APIRouter, Request

from threadkeep.engine import access

router = APIRouter(tags=["operations"])


@router.get("/health")
def health(request: Request) -> dict[str, str]:
    """Answers 200 while the database can be read."""
    access.needs_key(request.app.state.engine)
    return {"status": "healthy", "timestamp": datetime.now(UTC).isoformat(), "message": "System running normally"}
