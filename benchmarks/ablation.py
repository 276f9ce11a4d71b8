"""What each leg of search adds, and how often a small context holds the answer.

python -m benchmarks.ablation --recall locomo-recall.jsonl --stories stories.jsonl
"""

import argparse
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from benchmarks.cases import Question, load, percent
from graphengine import Memory
from graphengine.retrieve.search import LEGS

CONTEXT_TOKENS = 300
VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    **{f"no {off}": {"legs": [leg for leg in LEGS if leg != off]} for off in LEGS},
    "rerank": {"rerank": True},
}


def row(
    recall: Sequence[Question],
    values: Sequence[Question],
    options: dict[str, Any],
    clock: Callable[[], float],
) -> str:
    """Recall at 10, the same for multi-hop questions, answers that come first, and latency."""
    found, multi_hop, seconds, first = [], [], [], []
    for question in recall:
        times, started = question.times, clock()
        result = question.memory.search(question.fields["ask"], **times, **options)
        seconds.append(clock() - started)
        evidence = set(question.fields["evidence"])
        found.append(len(evidence & {one.episode_id for one in result.passages}) / len(evidence))
        if question.fields.get("kind") == "multi-hop":
            multi_hop.append(found[-1])
    for question in values:
        result = question.memory.search(question.fields["ask"], **question.times, **options)
        best = [*result.facts[:1], *result.passages[:1]]
        first.append(question.is_answered_by([one.text for one in best]))
    latency = f"{1000 * statistics.median(seconds):.0f} ms" if seconds else "-"
    return " | ".join([percent(found), percent(multi_hop), percent(first), latency])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--recall", type=Path, nargs="*", default=[], help="cases with `evidence`")
    parser.add_argument("--stories", type=Path, nargs="*", default=[], help="cases with `expect`")
    parser.add_argument("--db", help="a store to fill, or to use again (default: a new file)")
    parser.add_argument("--only", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    parser.add_argument("--every", type=int, default=1, help="ask only every nth question")
    parser.add_argument("--cpu", action="store_true", help="time by CPU, for a busy machine")
    arguments = parser.parse_args()
    clock = time.process_time if arguments.cpu else time.perf_counter
    with (
        tempfile.TemporaryDirectory() as folder,
        Memory(arguments.db or f"{folder}/a.db") as memory,
    ):
        recall = list(load(memory, arguments.recall))
        values = [one for one in load(memory, arguments.stories) if one.has_value_in_text]
        recall, values = recall[:: arguments.every], values[:: arguments.every]
        print("| Search | Recall at 10 | Multi-hop | Answer first | p50 |\n|---|---|---|---|---|")
        for name in arguments.only:
            print(f"| {name} | {row(recall, values, VARIANTS[name], clock)} |", flush=True)
        blocks = [
            one.memory.context(one.fields["ask"], max_tokens=CONTEXT_TOKENS, **one.times)
            for one in values
        ]
    covered = [one.is_answered_by([block.text]) for one, block in zip(values, blocks, strict=True)]
    print(f"\n{len(recall)} recall questions, and {len(values)} whose answer is in the text.")
    print(f"A context of {CONTEXT_TOKENS} tokens holds that answer for {percent(covered)}.")


if __name__ == "__main__":
    main()
