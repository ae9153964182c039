"""Where the sample chats are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the samples inside the package, and a checkout keeps them in `data/`.
SAMPLES = _PACKAGE / "samples" if (_PACKAGE / "samples").is_dir() else _PACKAGE.parents[1] / "data"
