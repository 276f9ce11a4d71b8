"""How often `ask` is right, wrong or stale on case files.

python -m benchmarks.accuracy benchmarks/stories/*.jsonl
"""

import argparse
import re
import tempfile
from datetime import date
from pathlib import Path
from typing import NamedTuple

from benchmarks.cases import Question, load, percent
from graphengine import Memory

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")


class Verdict(NamedTuple):
    is_right: bool
    is_wrong: bool
    is_stale: bool


def wordings(values: list[str]) -> list[str]:
    """A day also counts as written out, in either order."""
    days = [date.fromisoformat(found[0]) for one in values if (found := _ISO_DAY.match(one))]
    written = [f"{day:%A %B} {day.day} {day.year}, {day.day} {day:%B %Y}" for day in days]
    return [*values, *(_ORDINAL.sub("", value) for value in values), *written]


def judge(question: Question, values: list[str]) -> Verdict:
    expected, said = question.fields["expect"], wordings(values)
    forbidden = question._replace(fields={"expect": [question.fields.get("forbid", [])]})
    is_stale = forbidden.is_answered_by(said)
    is_exact = not expected or re.fullmatch(r"yes|no|\d{4}(-\d\d)*", expected[0][0])
    most = len(expected) + question.fields.get("spare", 0 if is_exact else 1)
    is_right = len(values) <= most and question.is_answered_by(said) and not is_stale
    return Verdict(is_right, bool(values) and not is_right, is_stale)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", nargs="+", type=Path)
    parser.add_argument("--db", help="the store to use (default: a temporary file)")
    parser.add_argument("--graph-only", action="store_true", help="ask without the reader")
    parser.add_argument("--misses", action="store_true", help="print each missed question")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Memory(args.db or f"{folder}/cases.db") as memory:
        for path in args.cases:
            verdicts = []
            for question in load(memory, [path]):
                asked = question.fields["ask"]
                answer = question.memory.ask(asked, reader=not args.graph_only, **question.times)
                verdicts.append(judge(question, answer.values))
                if args.misses and not verdicts[-1].is_right:
                    print(question.case["id"], asked, question.fields["expect"], answer.values)
            right, wrong, stale = map(percent, zip(*verdicts, strict=True))
            print(f"{path.stem}: {right} right, {wrong} wrong, {stale} stale, of {len(verdicts)}")


if __name__ == "__main__":
    main()
