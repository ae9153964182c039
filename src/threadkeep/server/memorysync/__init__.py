from fastapi import APIRouter

from threadkeep.server import native
from threadkeep.server.dialects import Dialect

DIALECT = Dialect(APIRouter(), (), native.DIALECT.answer)
