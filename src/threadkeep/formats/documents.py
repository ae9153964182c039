"""JSON documents: loading them, and saying what is wrong with them without quoting them."""

import hashlib
import json
import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from threadkeep.errors import InvalidInput, Problem

MAX_DEPTH = 64
MAX_ALIKE = 20

_SURROGATE = re.compile("[\ud800-\udfff]")
_EXPECTED = {
    "missing": "is required",
    "model_type": "expected an object",
    "dict_type": "expected an object",
    "list_type": "expected a list",
    "string_type": "expected a string",
    "string_too_short": "must not be empty",
}


class Shape(BaseModel):
    """The part of a document that a reader uses. Other keys are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True, defer_build=True)


def load(document: bytes | str) -> Any:
    try:
        return json.loads(document, strict=False)
    except json.JSONDecodeError as error:
        problem = Problem(f"line {error.lineno}, column {error.colno}", error.msg)
    except UnicodeDecodeError as error:
        problem = Problem(f"byte {error.start}", "expected UTF-8; save the file in that encoding")
    except (RecursionError, ValueError):
        problem = Problem("document", "is nested too deeply, or holds a number that is too long")
    raise InvalidInput("This is not valid JSON.", [problem])


def _storable_text(text: str) -> str:
    """JSON can spell half of a surrogate pair, as in a cut-off emoji, and UTF-8 can't."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def storable(value: Any, depth: int = 0) -> Any:
    """A copy that any JSON writer accepts."""
    if isinstance(value, str):
        return _storable_text(value)
    if depth > MAX_DEPTH:
        raise InvalidInput(f"The document is nested more than {MAX_DEPTH} levels deep.")
    if isinstance(value, Mapping):
        return {_storable_text(str(key)): storable(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [storable(item, depth + 1) for item in value]
    if isinstance(value, int) and value.bit_length() > 63:
        return str(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def digest(*parts: object) -> str:
    """An id for something that has none, the same in every export."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def problems_of(error: ValidationError, within: str = "") -> list[Problem]:
    problems = []
    for detail in error.errors(include_input=False, include_url=False):
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step[:80]}" for step in detail["loc"])
        message = _EXPECTED.get(detail["type"]) or detail["msg"].removeprefix("Value error, ")
        problems.append(Problem((within + path).lstrip(".") or "document", message))
    return problems


def folded(problems: Iterable[Problem]) -> list[Problem]:
    """The same fault in thousands of places would bury the others."""
    seen: Counter[str] = Counter()
    shown = []
    for problem in problems:
        seen[problem.message] += 1
        if seen[problem.message] <= MAX_ALIKE:
            shown.append(problem)
    rest = [(message, count - MAX_ALIKE) for message, count in seen.items() if count > MAX_ALIKE]
    return shown + [Problem(f"and {count:,} more", message) for message, count in rest]
