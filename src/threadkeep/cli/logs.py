"""The log of a command that keeps running: one JSON object a line, on standard error."""

import json
import logging
from datetime import UTC, datetime

from threadkeep.errors import cause_of


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if record.exc_info and record.exc_info[1] and record.exc_info[2]:
            entry["cause"] = cause_of(record.exc_info[1])  # a traceback may quote stored text
        return json.dumps(entry | getattr(record, "fields", {}))


def start(requests: bool = False) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("threadkeep").setLevel(logging.INFO if requests else logging.WARNING)
