"""An encoder's files: fetched once, by name or from a folder, and turned into a graph in the cache."""

import hashlib
import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from threadkeep.errors import EncoderUnavailable
from threadkeep.language import tokens

GRAPH, CONFIG = "graph.onnx", "config.json"
WEIGHTS, POOLING, LIMITS = "model.safetensors", "1_Pooling/config.json", "sentence_bert_config.json"
LAYOUT = 2  # raise it when the graph changes, so that older ones are built again


class _Garbled(Exception):
    pass


def prepare(name: str, cache: Path, adapter: Path | None = None) -> Path:
    """The folder with the model's graph, tokenizer and configuration. Only the first call may use the network."""
    folder = cache / "encoders" / _fingerprint(name, adapter)
    try:
        if not folder.exists():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if not folder.exists():
                    try:
                        _build(fetch(name), folder, adapter)
                    except _Garbled:  # the hub's cache checks only a file's size, and would keep it for good
                        _build(fetch(name, again=True), folder, adapter)
    except (OSError, _Garbled) as error:
        raise unavailable(name, str(error)) from error
    return folder


def fetch(name: str, again: bool = False) -> Path:
    """The folder with the model as it was published."""
    if Path(name).is_dir():
        return Path(name)
    from huggingface_hub import errors, snapshot_download

    wanted = [WEIGHTS, CONFIG, POOLING, LIMITS, *tokens.FILES]
    try:
        cached = Path(snapshot_download(name, allow_patterns=wanted, local_files_only=True))
        if (cached / WEIGHTS).exists() and not again:
            return cached
    except errors.HFValidationError as error:
        raise unavailable(name, "it is neither a folder nor a model's name") from error
    except FileNotFoundError:
        pass
    try:
        return Path(snapshot_download(name, allow_patterns=wanted, force_download=again))
    except Exception as error:  # The hub's client passes on whatever its transports raise.
        raise unavailable(name, f"it is not cached, and the download failed with {type(error).__name__}") from error


def unavailable(name: str, cause: str) -> EncoderUnavailable:
    return EncoderUnavailable(
        f"The encoder {name} can't be loaded: {cause}. Run once with access to huggingface.co, or copy a "
        "sentence-transformers model to a folder and name it in THREADKEEP_ENCODER or THREADKEEP_MULTILINGUAL_ENCODER."
    )


def _fingerprint(name: str, adapter: Path | None) -> str:
    weights = Path(name, WEIGHTS)
    source = f"{weights.resolve()} {weights.stat().st_mtime_ns}" if weights.exists() else name
    changes = adapter.read_bytes() if adapter else b""
    return hashlib.sha256(f"{LAYOUT} {source}".encode() + changes).hexdigest()[:16]


def _build(source: Path, folder: Path, adapter: Path | None) -> None:
    from safetensors import SafetensorError
    from safetensors.numpy import load_file

    from threadkeep.language.graph import Bert

    # The folder appears whole or not at all, so a build that was killed is simply done again.
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        config = _read_config(source)
        bert = Bert(load_file(source / WEIGHTS), config)
        if adapter:
            with np.load(adapter) as changes:
                bert.adapt(changes)
        bert.save(draft / GRAPH)
    except (json.JSONDecodeError, UnicodeDecodeError, SafetensorError) as error:
        raise _Garbled(f"its files are damaged ({error})") from error
    except (KeyError, ValueError) as error:
        raise unavailable(str(source), f"its files are not those of a BERT ({error})") from error
    tokenizer = next((file for file in tokens.FILES if (source / file).exists()), tokens.WORDPIECE)
    shutil.copyfile(source / tokenizer, draft / tokenizer)
    try:
        tokens.load_tokenizer(draft)
    except (ValueError, RuntimeError) as error:
        raise _Garbled(f"its {tokenizer} is damaged") from error
    (draft / CONFIG).write_text(json.dumps(config))
    draft.rename(folder)


def _read_config(source: Path) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for file in (POOLING, LIMITS, CONFIG):
        if file == CONFIG or (source / file).exists():
            config |= json.loads((source / file).read_bytes())
    if (config["model_type"], config["hidden_act"]) != ("bert", "gelu"):
        raise ValueError(f"it is a {config['model_type']} with {config['hidden_act']}")
    return config
