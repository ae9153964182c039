"""EverMemOS's API: `/api/v1` as its own server has it, and `/api/v0` as its SDK speaks it."""

from fastapi import APIRouter

from threadkeep.server.dialects import Dialect
from threadkeep.server.evermemos import meta, reading, wire, writing

router = APIRouter(prefix="/api", tags=["EverMemOS"])
for part in (writing, reading, meta):
    router.include_router(part.router)

DIALECT = Dialect(router, ("/api/v0/", "/api/v1/"), wire.answer)
