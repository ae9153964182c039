"""MemorySync's API. Only this package knows its spellings."""

from fastapi import APIRouter

from threadkeep.server.dialects import Dialect
from threadkeep.server.memorysync import decisions, failures, history, notes, querying, removing, state, turns

router = APIRouter(tags=["MemorySync"])
# `/memory/{memory_id}`, in `notes`, must come after the fixed paths that it would match.
for part in (querying, decisions, removing, failures, notes, turns, history, state):
    router.include_router(part.router)

DIALECT = Dialect(router, failures.PREFIXES, failures.answer)
