"""How many of the values marked in labelled stories the extractor states, and what else it says.

    python -m benchmarks.extraction training/stories/*-04.txt

training/FORMAT.md describes the files. Values and kinds of change are compared, not relations,
subjects or dates.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from graphengine import Episode, Ontology, Reading, Statement
from graphengine.language.extraction import ParseExtractor
from graphengine.language.protocols import CONTEXT_EPISODES
from graphengine.language.relations import builtin_relations
from training.labelled import Mark, Story, Turn, read_stories

START = datetime(2025, 3, 12, 10, tzinfo=UTC)
ASSERTING = ("starts", "holds", "happened")


def readings(story: Story) -> Iterator[Reading]:
    before: list[Episode] = []
    for number, turn in enumerate(story.turns):
        said = {"text": turn.text, "speaker": turn.speaker, "role": turn.role}
        at = START + timedelta(days=9 * number)
        episode = Episode(id=str(number), space="stories", at=at, recorded_at=at, **said)
        yield Reading(episode, before[-CONTEXT_EPISODES:])
        before.append(episode)


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.lower())) - {"the", "a", "of", "s"}


def is_about(statement: Statement, mark: Mark, turn: Turn) -> bool:
    if mark.sign in "0c":
        return statement.kind in ("ends", "retracts")
    value = words(turn.text[slice(*mark.span)])
    if value <= {"i", "me", "my", "we", "im", "m"}:
        value = words(turn.speaker)
    if statement.object and re.match(r"\d{4}-\d\d", statement.object.name):
        value = words(statement.object.name) if mark.span[0] in range(*statement.span) else value
    names = (words(mention.name) for mention in statement.mentions)
    return any(name and value and (name <= value or value <= name) for name in names)


def agrees(statement: Statement, sign: str) -> bool:
    kind = statement.kind
    return {
        "=": kind in ASSERTING,
        "+": kind in ASSERTING,
        "-": kind in ("ends", "during"),
        "~": kind in ("during", "happened", "ends") or statement.end is not None,
        "!": statement.corrects or kind == "happened",
        "0": kind == "ends",
    }.get(sign, kind == "retracts")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--show", action="store_true", help="print every statement")
    args = parser.parse_args()
    stories = [story for path in args.files for story in read_stories(path)[0]]
    turns = [(story.kind, turn) for story in stories for turn in story.turns]
    batch = [reading for story in stories for reading in readings(story)]
    results = ParseExtractor().extract(batch, Ontology(builtin_relations()))
    verdicts, marks, found = Counter[str](), Counter[str](), Counter[str]()
    for (kind, turn), statements in zip(turns, results, strict=True):
        stated = set()
        for statement in statements:
            about = [mark for mark in turn.marks if is_about(statement, mark, turn)]
            right = {id(mark) for mark in about if agrees(statement, mark.sign)}
            verdict = "agrees" if right else "disagrees" if about else "unmarked"
            verdicts[verdict] += 1
            stated |= right
            if args.show:
                sides = " | ".join(mention.name for mention in statement.mentions)
                source = turn.text[slice(*statement.span)]
                print(verdict, statement.kind, statement.relation, sides, repr(source), sep="\t")
        marks.update({kind: len(turn.marks), "all": len(turn.marks)})
        found.update({kind: len(stated), "all": len(stated)})
    print(f"{len(stories)} stories. Statements: {dict(verdicts)}. Marked values stated:")
    for kind, count in marks.most_common():
        print(f"{kind:>14} {found[kind]:5} of {count:5} {found[kind] / max(count, 1):5.0%}")


if __name__ == "__main__":
    main()
