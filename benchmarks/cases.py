"""Case files, in the format that README.md gives, loaded into a memory."""

import json
import statistics
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from graphengine import Memory
from graphengine.language.terms import terms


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
