"""MemorySync's API. Only this package knows its spellings."""

from fastapi import APIRouter

from threadkeep.server.dialects import Dialect
from threadkeep.server.memorysync import decisions, failures, notes, querying, removing

router = APIRouter(tags=["MemorySync"])
# `notes` is last, since its `/memory/{memory_id}` would take the fixed paths of the others.
for part in (querying, decisions, removing, failures, notes):
    router.include_router(part.router)

DIALECT = Dialect(router, failures.PREFIXES, failures.answer)
