"""RoBERTa's layers in plain torch. Importing `transformers` would double a cold start."""

from typing import Self

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu, scaled_dot_product_attention

PAD = 1
WIDTH, _HEADS, _LAYERS = 768, 12, 12
_DROPOUT = 0.1
_TABLES = ("word", "position", "token_type")
# A layer's parts, and their names in the published weights.
_LAYER_PARTS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
    "norm": "output.LayerNorm",
}


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query, self.key, self.value, self.mix = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.widen, self.narrow = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.mix_norm, self.norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)

    def forward(self, states: Tensor, is_seen: Tensor) -> Tensor:
        chance = _DROPOUT * self.training
        query, key, value = (
            part(states).unflatten(-1, (_HEADS, -1)).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
        heard = scaled_dot_product_attention(query, key, value, is_seen, chance)
        states = self.mix_norm(states + dropout(self.mix(heard.transpose(1, 2).flatten(2)), chance))
        out: Tensor = self.norm(states + dropout(self.narrow(gelu(self.widen(states))), chance))
        return out


class Encoder(nn.Module):
    def __init__(self, words: Tensor, positions: Tensor) -> None:
        super().__init__()
        self.words = nn.Embedding.from_pretrained(words)  # type: ignore[no-untyped-call]
        self.positions = nn.Embedding.from_pretrained(positions)  # type: ignore[no-untyped-call]
        self.norm = nn.LayerNorm(WIDTH)
        self.layers = nn.ModuleList(Layer() for _ in range(_LAYERS))

    @classmethod
    def of(cls, published: dict[str, Tensor]) -> Self:
        """Frozen, and on the published tensors themselves, which are not copied."""
        tables = (published[f"roberta.embeddings.{name}_embeddings.weight"] for name in _TABLES)
        words, positions, token_types = tables
        with torch.device("meta"):
            encoder = cls(words, positions + token_types[0])
        names = {"norm": "embeddings.LayerNorm"} | {
            f"layers.{index}.{own}": f"encoder.layer.{index}.{name}"
            for index in range(_LAYERS)
            for own, name in _LAYER_PARTS.items()
        }
        weights = {
            f"{own}.{kind}": published[f"roberta.{name}.{kind}"]
            for own, name in names.items()
            for kind in ("weight", "bias")
        }
        encoder.load_state_dict(weights, strict=False, assign=True)
        return encoder.requires_grad_(False)

    def forward(self, ids: Tensor) -> Tensor:
        is_token = ids != PAD
        states: Tensor = self.words(ids) + self.positions(is_token.cumsum(1) * is_token + PAD)
        states = dropout(self.norm(states), _DROPOUT * self.training)
        for layer in self.layers:
            states = layer(states, is_token[:, None, None])
        return states
