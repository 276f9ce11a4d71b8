"""What each leg of search adds, and how often a small context holds the answer.

    python benchmarks/ablation.py --recall locomo-recall.jsonl --stories stories.jsonl

Each file has one case a line: `id`, `episodes` (`add`'s arguments) and `questions`. A question has
`ask`, `now`, and either `evidence` (episode ids) or `expect` (groups of alternative values).
"""

import argparse
import json
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from graphengine import Memory
from graphengine.language.terms import terms
from graphengine.retrieve.search import LEGS

CONTEXT_TOKENS = 300
VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    **{f"no {off}": {"legs": [leg for leg in LEGS if leg != off]} for off in LEGS},
    "rerank": {"rerank": True},
}


class Question(NamedTuple):
    memory: Memory
    case: dict[str, Any]
    fields: dict[str, Any]

    @property
    def times(self) -> dict[str, datetime | None]:
        """A question may look back to when only so many episodes had arrived."""
        known_at = None
        if (count := self.fields.get("known_after", 0)) and count < len(self.case["episodes"]):
            arrival = self.memory.episode(episode_id(self.case, count)).recorded_at
            known_at = arrival - arrival.resolution
        return {"now": datetime.fromisoformat(self.fields["now"]), "known_at": known_at}

    def is_answered_by(self, texts: Sequence[str]) -> bool:
        held = " | ".join(f" {' '.join(terms(text))} " for text in texts)
        return all(
            any(f" {' '.join(terms(value))} " in held for value in group)
            for group in self.fields["expect"]
        )

    @property
    def has_value_in_text(self) -> bool:
        texts = [episode["text"] for episode in self.case["episodes"]]
        is_value = self.fields["expect"] not in ([], [["yes"]], [["no"]])
        return is_value and self.is_answered_by(texts)


def episode_id(case: dict[str, Any], index: int) -> str:
    return str(case["episodes"][index].get("id", f"e{index + 1}"))


def load(memory: Memory, paths: Sequence[Path]) -> Iterator[Question]:
    """Add each case to a space of its own. One that is there already is not read again."""
    for path in paths:
        for line in path.read_text(encoding="utf-8").splitlines():
            case = json.loads(line)
            space = memory.in_space(f"{path.stem}/{case['id']}")
            rows = [{**one, "id": episode_id(case, n)} for n, one in enumerate(case["episodes"])]
            pauses = {question.get("known_after") or 0 for question in case["questions"]}
            if space.status().episodes < len(rows):
                for start, end in pairwise(sorted({0, *pauses, len(rows)})):
                    space.add_many(rows[start:end])
                    space.flush()
            space.flush()
            yield from (Question(space, case, fields) for fields in case["questions"])


def percent(scores: Sequence[float]) -> str:
    return f"{100 * statistics.fmean(scores):.1f}%" if scores else "-"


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
