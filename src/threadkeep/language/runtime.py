"""ONNX Runtime, set up the one way that every model here runs."""

import os
from pathlib import Path
from typing import Any

import simsimd
from numpy.typing import NDArray


class Model:
    """A graph with one output. Each run stays on the calling thread, and several threads may run it at once."""

    def __init__(self, graph: Path | bytes) -> None:
        # The official builds report usage to Microsoft unless this is set before they load.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # Without this, int8 products overflow on x86 processors that lack VNNI. With it, they are half as fast.
        has_vnni = any(simsimd.get_capabilities()[generation] for generation in ("ice", "sierra"))
        options.add_session_config_entry("session.x64quantprecision", "0" if has_vnni else "1")
        self._session = onnxruntime.InferenceSession(
            graph,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused operator takes six times as long as its parts
        )

    def run(self, **inputs: NDArray[Any]) -> NDArray[Any]:
        output: NDArray[Any] = self._session.run(None, inputs)[0]
        return output
