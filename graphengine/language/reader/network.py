"""The reader's network: a pretrained extractive reader, low-rank updates to it, and new heads."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor, nn
from transformers import RobertaForQuestionAnswering

from graphengine.language.reader.layout import Layout

BASE_MODEL = "deepset/roberta-base-squad2"
BASE_FILES = ("config.json", "model.safetensors", "vocab.json", "merges.txt")
WEIGHTS = Path(__file__).with_name("weights.safetensors")
# As in training/FORMAT.md.
SIGNS = "=+-~!x0c"
_FROZEN_LAYERS, _RANK, _PAD = 4, 16, 1
_DISTANCES = torch.tensor([-40, -24, -14, -8, -5, -3, -1, 0, 1, 2, 3, 5, 8, 14, 24, 40])


class LowRank(nn.Module):
    """A frozen linear layer plus a trained update of low rank."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Parameter(torch.randn(_RANK, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, _RANK))

    def forward(self, x: Tensor) -> Tensor:
        base = self.frozen(x)
        narrow = nn.functional.linear(x, self.down.to(x.dtype)).flatten(0, -2)
        return torch.addmm(base.flatten(0, -2), narrow, self.up.to(x.dtype).T).view_as(base)

    def merged(self) -> nn.Linear:
        self.frozen.weight.data += self.up.data @ self.down.data
        return self.frozen


class Network(nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        # bfloat16 is three times as fast where the processor has it, and far slower elsewhere.
        has_bfloat16 = getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
        dtype = torch.bfloat16 if has_bfloat16 else torch.float32
        base = RobertaForQuestionAnswering.from_pretrained(folder, dtype=dtype)
        self.encoder = base.roberta.requires_grad_(False)
        for layer in self.encoder.encoder.layer[_FROZEN_LAYERS:]:
            for name, module in list(layer.named_modules()):
                if isinstance(module, nn.Linear):
                    layer.set_submodule(name, LowRank(module))
        width = base.config.hidden_size
        self.value = nn.Linear(width, 1)
        # Starting from the pretrained answer head keeps what it knows about answers.
        self.value.weight.data = base.qa_outputs.weight.data.float().mean(0, keepdim=True)
        self.hop = nn.Linear(width, 1)
        self.coexists = nn.Linear(width, 1)
        self.sign = nn.Linear(width, len(SIGNS))
        self.time_query, self.time_key = nn.Linear(width, 64), nn.Linear(width, 64)
        self.time_prior = nn.Linear(width, 1)
        self.time_distance = nn.Embedding(2 * (len(_DISTANCES) + 1), 1)
        nn.init.zeros_(self.time_distance.weight)
        self.eval()

    def trained(self) -> dict[str, nn.Parameter]:
        return {name: part for name, part in self.named_parameters() if part.requires_grad}

    def merge(self) -> None:
        """Fold the updates into the frozen layers, which makes reading faster."""
        for name, module in list(self.encoder.named_modules()):
            if isinstance(module, LowRank):
                self.encoder.set_submodule(name, module.merged())

    def forward(self, layouts: Sequence[Layout]) -> list[Tensor]:
        """One state for each token of each layout."""
        # Few distinct shapes let the matrix library reuse its compiled kernels.
        length = -(-max(len(layout.ids) for layout in layouts) // 8) * 8
        ids = torch.tensor([one.ids + [_PAD] * (length - len(one.ids)) for one in layouts])
        states = self.encoder(ids, attention_mask=ids != _PAD).last_hidden_state.float()
        return [states[row, : len(layout.ids)] for row, layout in enumerate(layouts)]

    def value_logits(self, states: Tensor) -> Tensor:
        """For each token, whether it is part of a value. The first token stands for "no answer"."""
        logits: Tensor = self.value(states)[:, 0]
        return logits - 0.5 * logits[0] + self.value.bias

    def time_logits(self, states: Tensor, layout: Layout, value: Sequence[int]) -> Tensor:
        """For each token, whether it is part of the time phrase that dates the value's tokens."""
        positions = torch.arange(len(states))
        distance = positions - positions.clamp(value[0], value[-1])
        same_sentence = torch.tensor(layout.sentences) == layout.sentences[value[0]]
        bucket = 2 * torch.bucketize(distance, _DISTANCES) + same_sentence
        match = self.time_key(states) @ self.time_query(states[list(value)].mean(0)) / 8
        logits: Tensor = (
            match + self.time_prior(states)[:, 0] + 8 * self.time_distance(bucket)[:, 0]
        )
        return logits
