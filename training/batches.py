"""Pack examples into tensors, and score the network on them."""

import random
from typing import NamedTuple, Self

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from examples import Example
from graphengine.language.reader.layout import QUESTION
from graphengine.language.reader.network import SIGNS, Network, padded, places_around

MASK = 50264  # RoBERTa's <mask>


class Batch(NamedTuple):
    """The first five have a row for each example, and the rest a row for each marked value.

    A target is 1 or 0, or -1 where nothing is to be learnt.
    """

    ids: Tensor
    is_story: Tensor
    value: Tensor
    hop: Tensor
    coexists: Tensor
    rows: Tensor
    pooling: Tensor
    places: Tensor
    sign: Tensor
    time: Tensor

    def to(self, device: str) -> Self:
        return type(self)(*(part.to(device, non_blocking=True) for part in self))


def grouped(examples: list[Example], tokens: int, rng: random.Random) -> list[list[Example]]:
    """Examples of about one length go together, since padding costs as much as text."""
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda one: len(one.layout.ids) + 16 * rng.random()):
        if (len(groups[-1]) + 1) * max(len(example.layout.ids), 48) > tokens:
            groups.append([])
        groups[-1].append(example)
    rng.shuffle(groups)
    return groups


def packed(examples: list[Example]) -> Batch:
    ids = padded([example.layout for example in examples])
    length = ids.shape[1]
    turns = torch.tensor(
        [one.layout.turns + [-9] * (length - len(one.layout.ids)) for one in examples]
    )
    is_story = turns >= 0
    value = is_story.float() - 1
    hop = ((turns == QUESTION) & ~is_story.any(1, keepdim=True)).float() - 1
    marked = [(row, one) for row, example in enumerate(examples) for one in example.values]
    pooling, time = torch.zeros(len(marked), length), torch.zeros(len(marked), length)
    places = torch.zeros(len(marked), length, dtype=torch.long)
    for row, example in enumerate(examples):
        hop[row, example.hop_tokens] = 1
    for index, (row, one) in enumerate(marked):
        value[row, one.tokens] = 1
        pooling[index, one.tokens] = 1 / len(one.tokens)
        places[index] = places_around(one.tokens, examples[row].layout, length)
        time[index] = (turns[row] == turns[row, one.tokens[0]]).float() - 1
        time[index, one.time_tokens] = 1
    coexists = torch.tensor([float(one.coexists) if one.values else -1 for one in examples])
    rows = torch.tensor([row for row, _ in marked], dtype=torch.long)
    sign = torch.tensor([SIGNS.index(one.sign) for _, one in marked], dtype=torch.long)
    return Batch(ids, is_story, value, hop, coexists.float(), rows, pooling, places, sign, time)


def masked(batch: Batch, share: float) -> Batch:
    """With some words hidden, a story that comes round again cannot be known by heart."""
    is_hidden = batch.is_story & (torch.rand_like(batch.value) < share)
    return batch._replace(ids=batch.ids.masked_fill(is_hidden, MASK))


def tagging_loss(logits: Tensor, target: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(
        logits, target.clamp(min=0), (target >= 0).float(), reduction="sum"
    )


def losses(network: Network, batch: Batch) -> dict[str, Tensor]:
    """Each is a sum over the batch."""
    states = network(batch.ids)
    values = torch.bmm(batch.pooling[:, None], states[batch.rows])[:, 0]
    dating = network.time_logits(states, batch.rows, values, batch.places)
    return {
        "value": 0.4 * tagging_loss(network.value_logits(states), batch.value),
        "sign": 0.7 * cross_entropy(network.sign(values), batch.sign, reduction="sum"),
        "time": 0.12 * tagging_loss(dating, batch.time),
        "coexists": 0.5 * tagging_loss(network.coexists(states[:, 0])[:, 0], batch.coexists),
        "hop": 0.15 * tagging_loss(network.hop(states)[..., 0], batch.hop),
    }
