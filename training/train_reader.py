"""Train the reader's weights on the labelled stories. README.md gives the commands used."""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

import torch
from labelled import read_stories
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from examples import Example, one_pass
from graphengine.language.hub import model_folder
from graphengine.language.reader.layout import QUESTION
from graphengine.language.reader.network import BASE_FILES, BASE_MODEL, SIGNS, WEIGHTS, Network
from graphengine.language.reader.reading import load_tokenizer

BATCH_TOKENS = 1000
WARM_UP_STEPS = 25


def tagging_loss(logits: Tensor, scope: list[int], wanted: list[int]) -> Tensor:
    target = torch.zeros(len(logits))
    target[wanted] = 1
    return binary_cross_entropy_with_logits(logits[scope], target[scope], reduction="sum")


def losses(network: Network, example: Example, states: Tensor) -> dict[str, Tensor]:
    layout = example.layout

    def tokens_of(turn: int) -> list[int]:
        return [position for position, owner in enumerate(layout.turns) if owner == turn]

    story = [position for position, turn in enumerate(layout.turns) if turn >= 0]
    if not story:
        logits = network.hop(states)[:, 0]
        return {"hop": 0.15 * tagging_loss(logits, tokens_of(QUESTION), example.hop_tokens)}
    wanted = [token for value in example.values for token in value.tokens]
    parts = {"value": 0.4 * tagging_loss(network.value_logits(states), story, wanted)}
    if example.values and example.coexists is not None:
        parts["coexists"] = 0.5 * tagging_loss(
            network.coexists(states[0]), [0], [0] * example.coexists
        )
    for value in example.values:
        sign = cross_entropy(
            network.sign(states[value.tokens].mean(0)), torch.tensor(SIGNS.index(value.sign))
        )
        logits = network.time_logits(states, layout, value.tokens)
        dated = tagging_loss(logits, tokens_of(layout.turns[value.tokens[0]]), value.time_tokens)
        parts["sign"] = parts.get("sign", 0) + 0.7 * sign
        parts["time"] = parts.get("time", 0) + 0.12 * dated
    return parts


def batches(examples: list[Example], rng: random.Random) -> list[list[Example]]:
    """Examples of about one length go together, since padding costs as much as text."""
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda one: len(one.layout.ids) + 4 * rng.random()):
        size = len(groups[-1]) + 1
        if size * len(example.layout.ids) > BATCH_TOKENS or size > 16:
            groups.append([])
        groups[-1].append(example)
    rng.shuffle(groups)
    return groups


def save(network: Network, path: Path) -> None:
    partial = path.with_suffix(".partial")
    save_file({name: part.detach().half() for name, part in network.trained().items()}, partial)
    partial.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stories", nargs="+", type=Path, help="a file named twice counts twice")
    parser.add_argument("--passes", type=int, default=1)
    parser.add_argument(
        "--rates", type=float, nargs=2, default=(6e-4, 0), metavar=("FIRST", "LAST")
    )
    parser.add_argument("--start-from", type=Path, help="weights of an earlier stage")
    parser.add_argument("--out", type=Path, default=WEIGHTS)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()

    torch.manual_seed(args.seed)
    rng = random.Random(args.seed)
    folder = model_folder(BASE_MODEL, BASE_FILES)
    tokenizer = load_tokenizer(folder)
    network = Network(folder)
    if args.start_from:
        network.load_state_dict(load_file(args.start_from), strict=False)
    stories = [story for path in args.stories for story in read_stories(path)[0]]
    steps = [
        batch
        for _ in range(args.passes)
        for batch in batches(one_pass(tokenizer, stories, rng), rng)
    ]
    parameters = list(network.trained().values())
    optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
    totals: Counter[str] = Counter()
    began = time.monotonic()
    for step, batch in enumerate(steps, 1):
        first, last = args.rates
        rate = (first + (last - first) * step / len(steps)) * min(1, step / WARM_UP_STEPS)
        optimiser.param_groups[0]["lr"] = rate
        loss = torch.zeros(())
        for example, states in zip(batch, network([one.layout for one in batch]), strict=True):
            for name, part in losses(network, example, states).items():
                loss = loss + part / 7
                totals[name] += part.item()
            totals["examples"] += 1
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 3.0)
        optimiser.step()
        optimiser.zero_grad()
        if step % 25 == 0 or step == len(steps):
            count = totals.pop("examples")
            means = " ".join(
                f"{name} {total / count:.3f}" for name, total in sorted(totals.items())
            )
            print(f"{step}/{len(steps)} {time.monotonic() - began:.0f}s {means}", flush=True)
            totals.clear()
            save(network, args.out)


if __name__ == "__main__":
    main()
