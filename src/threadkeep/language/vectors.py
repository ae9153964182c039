"""Unit vectors, and the int8 form in which they are stored."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

HEADER = 2  # bytes, holding the dimension


def normalise(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.linalg.norm(vectors, axis=-1, keepdims=True)
    unit: Vectors = np.divide(vectors, np.maximum(lengths, np.float32(1e-9)))
    return unit


def pack(vectors: Vectors) -> bytes:
    """One vector, or a matrix of them. Only directions are kept, so each row may use the whole int8 range."""
    largest = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-9)
    quantised: NDArray[np.int8] = np.rint(vectors * (127 / largest)).astype(np.int8)
    return int(quantised.shape[-1]).to_bytes(HEADER, "little") + quantised.tobytes()


def unpack(packed: bytes) -> Vectors:
    """The unit vectors, as a matrix."""
    dimension = int.from_bytes(packed[:HEADER], "little")
    return normalise(np.frombuffer(packed, np.int8, offset=HEADER).reshape(-1, dimension).astype(np.float32))


def centre(vectors: Vectors) -> Vectors:
    """One unit vector for a matrix of them, such as a long message's passages."""
    return normalise(vectors.sum(axis=0))
