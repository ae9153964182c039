"""A frozen BERT in PyTorch with a low-rank change to fit. `transformers` can't be installed beside our `tokenizers`."""

import json
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

TYPES = "embeddings.token_type_embeddings.weight"


class Bert(nn.Module):
    """`changes` holds what is fitted, under the names that `graph.Bert.adapt` looks for. An id of -1 is padding."""

    def __init__(self, folder: Path, device: str, rank: int = 1, dropout: float = 0) -> None:
        super().__init__()
        self.config = json.loads((folder / "config.json").read_bytes())
        self.weights = load_file(folder / "model.safetensors", device)
        self.dropout = nn.Dropout(dropout)
        self.changes = {TYPES: nn.Parameter(self.weights[TYPES].repeat(2, 1))}
        for name, weight in self.weights.items():
            if name.startswith("encoder.") and weight.ndim == 1:
                self.changes[name] = nn.Parameter(weight.clone())
            elif name.startswith("encoder."):
                rows, columns = weight.shape
                self.changes[f"{name}.up"] = nn.Parameter(weight.new_zeros(rows, rank))
                self.changes[f"{name}.down"] = nn.Parameter(torch.randn(rank, columns, device=device) / columns**0.5)
        self.fitted = nn.ParameterList(self.changes.values())

    def forward(self, ids: Tensor, types: Tensor) -> Tensor:
        words = self.weights["embeddings.word_embeddings.weight"][ids]
        positions = self.weights["embeddings.position_embeddings.weight"][: ids.shape[1]]
        states = self._norm("embeddings", words + positions, functional.embedding(types.relu(), self.changes[TYPES]))
        mask = (ids >= 0)[:, None, None]
        for number in range(self.config["num_hidden_layers"]):
            states = self._layer(f"encoder.layer.{number}", states, mask)
        return states

    def _layer(self, name: str, states: Tensor, mask: Tensor) -> Tensor:
        parts = (self._linear(f"{name}.attention.self.{part}", states) for part in ("query", "key", "value"))
        heads = [part.unflatten(2, (self.config["num_attention_heads"], -1)).transpose(1, 2) for part in parts]
        with torch.autocast(states.device.type, enabled=False):  # on a CPU, this step is much slower in bfloat16
            attended = functional.scaled_dot_product_attention(*(part.float() for part in heads), mask)
        attended = attended.transpose(1, 2).flatten(2)
        output = f"{name}.attention.output"
        states = self._norm(output, self._linear(f"{output}.dense", attended), states)
        wide = functional.gelu(self._linear(f"{name}.intermediate.dense", states))
        return self._norm(f"{name}.output", self._linear(f"{name}.output.dense", wide), states)

    def _linear(self, name: str, values: Tensor) -> Tensor:
        up, down, bias = (self.changes[f"{name}.{part}"] for part in ("weight.up", "weight.down", "bias"))
        return functional.linear(values, self.weights[f"{name}.weight"], bias) + values @ down.T @ up.T

    def _norm(self, name: str, values: Tensor, residual: Tensor) -> Tensor:
        names = f"{name}.LayerNorm.weight", f"{name}.LayerNorm.bias"
        weight, bias = (self.changes.get(each, self.weights[each]) for each in names)
        total = self.dropout(values) + residual
        return functional.layer_norm(total, weight.shape, weight, bias, self.config["layer_norm_eps"])
