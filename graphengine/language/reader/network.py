"""The reader's network: a pretrained extractive reader, low-rank updates to it, and new heads."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn

from graphengine.language.reader.encoder import PAD, WIDTH, Encoder
from graphengine.language.reader.layout import Layout

BASE_MODEL = "deepset/roberta-base-squad2"
BASE_FILES = ("model.safetensors", "vocab.json", "merges.txt")
WEIGHTS = Path(__file__).with_name("weights.safetensors")
# As in training/FORMAT.md.
SIGNS = "=+-~!x0c"
_RANK = 32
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
    def __init__(self, folder: Path, on_gpu: bool = False) -> None:
        super().__init__()
        # bfloat16 is three times as fast where the processor has it, and far slower elsewhere.
        has_bfloat16 = on_gpu or getattr(torch.cpu, "_is_avx512_bf16_supported", bool)()
        dtype = torch.bfloat16 if has_bfloat16 else torch.float32
        published = load_file(folder / "model.safetensors")
        self.encoder = Encoder.of(published).to(dtype)
        for name, module in list(self.encoder.named_modules()):
            if isinstance(module, nn.Linear):
                self.encoder.set_submodule(name, LowRank(module))
        self.value = nn.Linear(WIDTH, 1)
        # Starting from the pretrained answer head keeps what it knows about answers.
        self.value.weight.data = published["qa_outputs.weight"].mean(0, keepdim=True)
        self.hop = nn.Linear(WIDTH, 1)
        self.coexists = nn.Linear(WIDTH, 1)
        self.sign = nn.Linear(WIDTH, len(SIGNS))
        self.time_query, self.time_key = nn.Linear(WIDTH, 64), nn.Linear(WIDTH, 64)
        self.time_prior = nn.Linear(WIDTH, 1)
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

    def forward(self, ids: Tensor) -> Tensor:
        """One state for each token of each row."""
        states: Tensor = self.encoder(ids)
        return states.float()

    def value_logits(self, states: Tensor) -> Tensor:
        """For each token, whether it is part of a value. The first token stands for "no answer"."""
        logits: Tensor = self.value(states)[..., 0]
        return logits - 0.5 * logits[..., :1] + self.value.bias

    def time_logits(self, states: Tensor, rows: Tensor, values: Tensor, places: Tensor) -> Tensor:
        """For each value, and each token of its row, whether that token is part of its date.

        `values` are the means of their tokens' states, and `places` come from `places_around`.
        """
        match = (self.time_key(states)[rows] * self.time_query(values)[:, None]).sum(-1) / 8
        prior = self.time_prior(states)[rows] + 8 * self.time_distance(places)
        logits: Tensor = match + prior[..., 0]
        return logits


def padded(layouts: Sequence[Layout]) -> Tensor:
    # Few distinct shapes let the matrix library reuse its compiled kernels.
    length = -(-max(len(layout.ids) for layout in layouts) // 8) * 8
    return torch.tensor([one.ids + [PAD] * (length - len(one.ids)) for one in layouts])


def places_around(value: Sequence[int], layout: Layout, length: int) -> Tensor:
    """For each token, a class for how far it is from the value's, and whether in their sentence."""
    positions = torch.arange(length)
    distance = positions - positions.clamp(value[0], value[-1])
    sentences = torch.tensor(layout.sentences + [-1] * (length - len(layout.ids)))
    return 2 * torch.bucketize(distance, _DISTANCES) + (sentences == sentences[value[0]])
