"""Train the reader's weights on the labelled stories. README.md gives the command used."""

import argparse
import random
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import torch
from batches import Batch, grouped, losses, masked, packed
from labelled import Story, read_stories
from safetensors.torch import load_file, save_file
from torch.utils.data import DataLoader, Dataset

from examples import one_pass
from graphengine.language.hub import model_folder
from graphengine.language.reader.network import BASE_FILES, BASE_MODEL, WEIGHTS, Network
from graphengine.language.reader.reading import load_tokenizer

STORIES_AT_ONCE = 400
WARM_UP_STEPS = 60
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"


class Portions(Dataset[list[Batch]]):
    """The passes, in portions that other processes turn into batches while this one trains."""

    def __init__(self, stories: list[Story], passes: int, tokens: int, seed: int) -> None:
        rng, count = random.Random(seed), max(len(stories) // STORIES_AT_ONCE, 1)
        shuffles = [rng.sample(stories, len(stories)) for _ in range(passes)]
        self.portions = [shuffle[first::count] for shuffle in shuffles for first in range(count)]
        self.tokenizer = load_tokenizer(model_folder(BASE_MODEL, BASE_FILES))
        self.tokens, self.seed = tokens, seed

    def __len__(self) -> int:
        return len(self.portions)

    def __getitem__(self, index: int) -> list[Batch]:
        rng = random.Random(f"{self.seed} {index}")
        examples = one_pass(self.tokenizer, self.portions[index], rng)
        return [packed(group) for group in grouped(examples, self.tokens, rng)]


@torch.no_grad()
def mean_losses(network: Network, batches: Iterable[Batch]) -> str:
    network.eval()
    totals: dict[str, float] = defaultdict(float)
    count = 0
    for batch in batches:
        count += len(batch.ids)
        for name, loss in losses(network, batch.to(DEVICE)).items():
            totals[name] += loss.item()
    return " ".join(f"{name} {total / count:.3f}" for name, total in totals.items())


def save(network: Network, first: dict[str, torch.Tensor], share: float, path: Path) -> None:
    """Stopping part of the way from the `first` weights keeps more of what they knew."""
    trained = network.trained()
    blended = {name: part.lerp(trained[name].detach(), share) for name, part in first.items()}
    save_file({name: part.half().cpu() for name, part in blended.items()}, path)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    flag = parser.add_argument
    flag("stories", nargs="+", type=Path, help="a file named twice counts twice")
    flag("--passes", type=int, default=10)
    flag("--rate", type=float, default=8e-4, help="the highest learning rate; it falls to zero")
    flag("--mask", type=float, default=0.08, help="the share of tokens to hide")
    flag("--no-dropout", action="store_true", help="almost twice as fast on a CPU")
    flag("--tokens", type=int, default=6000, help="the size of a batch")
    flag("--start-from", type=Path, metavar="WEIGHTS", help="train these weights further")
    flag("--blend", type=float, default=1.0, help="the share of the change in weights to keep")
    flag("--hold-out", type=int, default=0, metavar="N", help="report the loss on N unseen stories")
    flag("--workers", type=int, default=3, help="processes that prepare batches")
    flag("--out", type=Path, default=WEIGHTS)
    flag("--seed", type=int, default=0)
    return parser.parse_args()


def main() -> None:
    args = parse()
    torch.manual_seed(args.seed)
    # cuDNN plans its attention anew for each shape of batch, which takes longer than it saves.
    torch.backends.cuda.enable_cudnn_sdp(False)
    # A portion has more tensors than a process may have open files.
    torch.multiprocessing.set_sharing_strategy("file_system")
    stories = [story for path in args.stories for story in read_stories(path)[0]]
    random.Random(0).shuffle(stories)
    unseen = Portions(stories[: args.hold_out], 1, args.tokens, 0)[0] if args.hold_out else []
    portions = Portions(stories[args.hold_out :], args.passes, args.tokens, args.seed)
    network = Network(model_folder(BASE_MODEL, BASE_FILES), DEVICE == "cuda").to(DEVICE)
    if args.start_from:
        network.load_state_dict(load_file(args.start_from), strict=False)
    first = {name: part.detach().clone() for name, part in network.trained().items()}
    parameters = list(network.trained().values())
    optimiser = torch.optim.AdamW(parameters, betas=(0.9, 0.98), weight_decay=0.05, fused=True)
    step, began = 0, time.monotonic()
    for done, batches in enumerate(DataLoader(portions, None, num_workers=args.workers)):
        network.train(not args.no_dropout)
        for index, batch in enumerate(batches):
            step += 1
            left = 1 - (done + index / len(batches)) / len(portions)
            rate = args.rate * left * min(1, step / WARM_UP_STEPS)
            optimiser.param_groups[0]["lr"] = rate
            parts = losses(network, masked(batch.to(DEVICE), args.mask))
            (torch.stack(list(parts.values())).sum() / 40).backward()
            torch.nn.utils.clip_grad_norm_(parameters, 2.0)
            optimiser.step()
            optimiser.zero_grad()
            print(f"step {step}, {1 - left:.0%} done", end="\r", flush=True)
        save(network, first, args.blend, args.out)
        passes, rest = divmod((done + 1) * args.passes, len(portions))
        if not rest:
            report = mean_losses(network, unseen or batches)
            print(f"pass {passes}, step {step}, {time.monotonic() - began:.0f} s: {report}")


if __name__ == "__main__":
    main()
